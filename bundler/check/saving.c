#include "check/saving.h"

#include "base/draft.h"
#include "base/path.h"

static bool save(const char *path, SavedFile file, Error *error)
{
    AUTO(Draft) draft = {0};
    return draft_open(&draft, path, MODE_OUTPUT, error) && draft_write(&draft, file.head, error) &&
           draft_write(&draft, file.body, error) && draft_commit(&draft, error);
}

bool save_recordings(Arena *arena, const Execution *execution, CheckResult *result, Error *error)
{
    for (size_t i = 0; i < execution->recordings.count; i++) {
        const SavedFile file = execution->recordings.items[i];
        const char *path = NULL;
        Content content;
        if (!path_resolve_within(arena, execution->options->root, file.path, &path, error) ||
            !save(path, file, error) || !file_digest(path, &content, error))
            return false;
        LIST_ADD(arena, &result->recorded, file.path);
        LIST_ADD(arena, &result->files, (CheckFile){file.path, content.digest});
    }
    return true;
}

void save_evidence(Arena *arena, Execution *execution, CheckResult *result)
{
    const KeepFolder *const keep = &execution->options->keep;
    const char *const folder = path_join(arena, keep->path, execution->check->name);
    SavedFiles *const files = &execution->evidence;
    LIST_ADD(&execution->arena, files, (SavedFile){"stdout", .body = execution->outcome.out});
    LIST_ADD(&execution->arena, files, (SavedFile){"stderr", .body = execution->outcome.err});
    for (size_t i = 0; i < files->count; i++) {
        const char *const name = path_join(arena, folder, files->items[i].path);
        const char *path = name;
        Error error = {0};
        if (keep->allows(keep->context, &path, &error) && save(path, files->items[i], &error))
            LIST_ADD(arena, &result->kept, name);
        else
            log_line(execution->options->logger, LOG_WARNING, "--keep: %s", error.message);
    }
}
