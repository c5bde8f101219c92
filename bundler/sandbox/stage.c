#include "sandbox/stage.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each bind slows the next, and bubblewrap takes 9,000 arguments. Further files are copied. */
enum { MOST_BINDS = 500 };

/* A command that runs in place writes to an output's final name. Meanwhile the earlier file waits
 * beside it under the first of these, and afterwards the new one under the second. */
static const char earlier[] = "earlier";
static const char made[] = "made";

static const char *aside(Arena *arena, const char *file, const char *role)
{
    return arena_printf(arena, "%s/.fixture-%s-%s", path_parent(arena, file), role,
                        path_name(file));
}

void Stage_cleanup(Stage *stage)
{
    for (size_t i = 0; i < stage->outputs.count; i++) {
        const char *const file = stage->outputs.items[i];
        if (strings_contain(stage->collected, file))
            unlink(aside(&stage->arena, file, made));
        else if (rename(aside(&stage->arena, file, earlier), file) != 0)
            unlink(file);
    }
    Claim_cleanup(&stage->claim);
    Scratch_cleanup(&stage->scratch);
    Arena_cleanup(&stage->arena);
    *stage = (Stage){0};
}

bool stage_open(Stage *stage, StageOptions options, Error *error)
{
    Arena *const arena = &stage->arena;
    stage->options = options;
    if (!scratch_open(&stage->scratch, options.scratch, error))
        return false;
    stage->side = path_join(arena, stage->scratch.path, "side");
    stage->side_inside = options.isolated ? "/run/fixture" : stage->side;
    stage->tree = options.isolated ? path_join(arena, stage->scratch.path, "tree") : options.mount;
    return folder_make(stage->side, error) &&
           (options.isolated ? folder_make(stage->tree, error)
                             : claim_mount(&stage->claim, options.mount, options.root, error));
}

static mode_t plain_mode(const char *source)
{
    struct stat status;
    return stat(source, &status) == 0 && (status.st_mode & S_IXUSR) ? MODE_PROGRAM : MODE_FILE;
}

bool stage_copy(Stage *stage, const char *path, Content *content, Error *error)
{
    const char *source = NULL;
    if (!path_resolve_within(&stage->arena, stage->options.root, path, &source, error))
        return false;
    if (stage->claim.in_place)
        return file_digest(source, content, error);

    static const struct timespec epoch[2] = {0};
    const char *const copy = path_join(&stage->arena, stage->tree, path);
    if (!file_copy(source, copy, plain_mode(source) | MODE_EXACT, content, error))
        return false;
    return utimensat(AT_FDCWD, copy, epoch, 0) == 0 ||
           FAIL_ERRNO(error, STATUS_UNABLE, "cannot set the time of %s", copy);
}

/* A link would let the command write to the user's own file. */
static bool show_by_copy(Stage *stage, ShownFile shown, Error *error)
{
    Arena *const arena = &stage->arena;
    if (!folder_exists(shown.source)) {
        AUTO(Draft) draft = {0};
        const mode_t mode = plain_mode(shown.source) & ~(mode_t)S_IWUSR;
        return draft_open(&draft, path_join(arena, stage->tree, shown.path), mode | MODE_EXACT,
                          error) &&
               file_stream(shown.source, draft_sink(&draft), error) && draft_commit(&draft, error);
    }
    Strings names = {0};
    if (!folder_list(arena, shown.source, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!stage_show(stage, path_join(arena, shown.path, names.items[i]), error))
            return false;
    return true;
}

bool stage_show(Stage *stage, const char *path, Error *error)
{
    ShownFile shown = {.path = arena_string(&stage->arena, path)};
    if (!path_resolve_within(&stage->arena, stage->options.root, path, &shown.source, error))
        return false;
    if (!file_is_regular(shown.source) && !folder_exists(shown.source))
        return FAIL(error, STATUS_INVALID, "there is no file %s in %s", path, stage->options.root);
    if (stage->claim.in_place)
        return true;
    if (!stage->options.isolated || stage->shown.count >= MOST_BINDS)
        return show_by_copy(stage, shown, error);
    LIST_ADD(&stage->arena, &stage->shown, shown);
    return true;
}

bool stage_expect(Stage *stage, const char *path, Error *error)
{
    Arena *const arena = &stage->arena;
    const char *folder = NULL;
    if (!path_resolve_within(arena, stage->tree, path_parent(arena, path), &folder, error) ||
        !folder_make(folder, error))
        return false;
    if (!stage->claim.in_place)
        return true;

    /* If an earlier file is waiting already, a run was killed and what has the name is its debris.
     */
    const char *const file = path_join(arena, folder, path_name(path));
    const char *const waiting = aside(arena, file, earlier);
    const int result = file_is_regular(waiting) ? unlink(file) : rename(file, waiting);
    if (result != 0 && errno != ENOENT)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot set %s aside", file);
    LIST_ADD(arena, &stage->outputs, file);
    return true;
}

const char *stage_source_of(Arena *arena, const Stage *stage, const char *inside)
{
    inside = path_normalize(arena, inside);
    if (!path_is_within(inside, stage->options.mount))
        return NULL;
    const char *const path = path_between(arena, stage->options.mount, inside);
    for (size_t i = 0; i < stage->shown.count; i++)
        if (path_is_within(path, stage->shown.items[i].path))
            return path_join(arena, stage->options.root, path);
    return path_join(arena, stage->tree, path);
}

/* The command may have replaced any folder on the way with a link, too. */
static bool find_made(Arena *arena, const char *base, const char *path, const char **file,
                      Error *error)
{
    const char *folder = NULL;
    if (!path_resolve_within(arena, base, path_parent(arena, path), &folder, error))
        return FAIL(error, STATUS_NO, "refusing the output %s: %s", path, error->message);

    struct stat status;
    *file = path_join(arena, folder, path_name(path));
    if (lstat(*file, &status) != 0)
        *file = NULL;
    else if (!S_ISREG(status.st_mode))
        return FAIL(error, STATUS_NO, "refusing the output %s: it is %s, not a regular file", path,
                    S_ISLNK(status.st_mode)    ? "a link"
                    : S_ISFIFO(status.st_mode) ? "a pipe"
                    : S_ISDIR(status.st_mode)  ? "a folder"
                                               : "a socket or device");
    return true;
}

bool stage_collect(Stage *stage, const char *path, const char **file, Error *error)
{
    Arena *const arena = &stage->arena;
    if (!find_made(arena, stage->tree, path, file, error))
        return false;
    if (!*file)
        return FAIL(error, STATUS_NO, "the command wrote no %s", path);
    if (!stage->claim.in_place)
        return true;

    const char *const final = *file;
    *file = aside(arena, final, made);
    if (rename(final, *file) != 0 ||
        (rename(aside(arena, final, earlier), final) != 0 && errno != ENOENT))
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot set %s aside", final);
    LIST_ADD(arena, &stage->collected, final);
    return true;
}

bool stage_collect_side(Stage *stage, const char *name, const char **file, Error *error)
{
    return find_made(&stage->arena, stage->side, name, file, error);
}
