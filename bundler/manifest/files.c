/* The files that a manifest declares. */
#include "manifest/manifest.h"

#include "base/folder.h"
#include "base/overwrite.h"
#include "base/path.h"
#include "base/text.h"
#include "base/variable.h"
#include "manifest/reader.h"

#include <unistd.h>

/* A file that is absent has the status `absent`; any other fault is STATUS_INVALID. */
static bool find_under(Arena *arena, const char *base, const char *path, Status absent,
                       const char **file, Error *error)
{
    if (!path_resolve_within(arena, base, path, file, error))
        return false;
    if (file_is_regular(*file))
        return true;
    if (access(*file, F_OK) == 0)
        return FAIL(error, STATUS_INVALID, "%s is not a regular file", *file);
    return FAIL_ERRNO(error, absent, "cannot find \"%s\" under %s", path, base);
}

bool manifest_find_file(Arena *arena, const Manifest *manifest, const char *path, const char **file,
                        Error *error)
{
    if (find_under(arena, manifest->root, path, STATUS_INVALID, file, error))
        return true;
    const Position *const position =
        map_get(map_has(&manifest->mentions, path) ? &manifest->mentions : &manifest->found, path);
    return position && FAIL_WITHIN_AT(error, *position);
}

bool manifest_check_no_key(const Manifest *manifest, const char *path, Error *error)
{
    AUTO(Arena) arena = {0};
    const Position *const position = map_get(&manifest->found, path);
    return !position || map_has(&manifest->mentions, path) ||
           file_kind(path_join(&arena, manifest->root, path)) != FILE_PRIVATE_KEY ||
           FAIL_AT(error, *position,
                   "this gives %s, which holds a private key; move it away, or name that file "
                   "itself if it is meant to be published",
                   path);
}

bool manifest_may_show(const Manifest *manifest, const char *path)
{
    AUTO(Arena) arena = {0};
    const char *file = NULL;
    Error ignored;
    return find_under(&arena, manifest->root, path, STATUS_INVALID, &file, &ignored) &&
           check_components(path_between(&arena, manifest->root, file), (Position){""}, &ignored) &&
           file_kind(file) != FILE_PRIVATE_KEY;
}

bool source_check_allowed(const Manifest *manifest, const Source *source, Error *error)
{
    if (source->base != SOURCE_ENV ||
        strings_contain(manifest->options.allowed_env, source->variable))
        return true;
    return FAIL_AT(error, source->position,
                   "%s is read through the environment, which is not allowed; if you trust this "
                   "manifest with that folder, pass --allow-env %s",
                   source->label, source->variable);
}

static bool find_source(Arena *arena, const Manifest *manifest, const Fixture *fixture,
                        const char *rocm, const char **file, Error *error)
{
    const Source *const source = &fixture->copy.source;
    if (source->base == SOURCE_ROOT) {
        const Status absent = fixture->publish ? STATUS_INVALID : STATUS_UNABLE;
        return find_under(arena, manifest->root, source->path, absent, file, error) ||
               (error->status == STATUS_UNABLE &&
                FAIL(error, STATUS_UNABLE,
                     "%s; no bundle carries the source of an unpublished fixture, so put it there "
                     "(for a bundle, in the folder that you give to --into)",
                     error->message));
    }
    if (source->base == SOURCE_ROCM)
        return rocm ? find_under(arena, rocm, source->path, STATUS_UNABLE, file, error)
                    : FAIL(error, STATUS_UNABLE, "%s needs a ROCm install; name one with --rocm",
                           source->label);

    const char *const folder = variable_value(source->variable);
    if (!folder)
        return FAIL(error, STATUS_UNABLE, "%s is not set; set it to the folder that holds %s",
                    source->variable, source->path);
    if (!folder_exists(folder))
        return FAIL(error, STATUS_UNABLE, "%s names no folder; set it to the one that holds %s",
                    source->variable, source->path);
    return find_under(arena, folder, source->path, STATUS_UNABLE, file, error);
}

bool manifest_find_source(Arena *arena, const Manifest *manifest, const Fixture *fixture,
                          const char *rocm, const char **file, Error *error)
{
    const Source *const source = &fixture->copy.source;
    return source_check_allowed(manifest, source, error) &&
           (find_source(arena, manifest, fixture, rocm, file, error) ||
            FAIL_WITHIN_AT(error, source->position));
}

Strings manifest_carried_files(Arena *arena, const Manifest *manifest)
{
    Strings paths = {0};
    LIST_ADD(arena, &paths, manifest->path);
    for (size_t i = 0; i < manifest->fixtures.count; i++) {
        const Fixture *const fixture = manifest->fixtures.items[i];
        const Source *const source = &fixture->copy.source;
        strings_add_all(arena, &paths, fixture->inputs);
        if (source->path && source->base == SOURCE_ROOT && fixture->publish)
            LIST_ADD(arena, &paths, source->path);
    }
    for (size_t i = 0; i < manifest->checks.count; i++) {
        strings_add_all(arena, &paths, manifest->checks.items[i]->inputs);
        strings_add_all(arena, &paths, manifest->checks.items[i]->expected);
    }
    strings_sort_unique(&paths);
    return paths;
}
