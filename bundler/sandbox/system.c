#include "sandbox/system.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/rooted.h"
#include "base/text.h"
#include "base/variable.h"

#include <unistd.h>

/* A build with nothing to do asks about thousands of files, in a few dozen folders. */
struct KnownFolders {
    Arena *arena;
    pthread_mutex_t lock;
    Map resolved;
};

void Footprint_cleanup(Footprint *footprint)
{
    Arena_cleanup(&footprint->arena);
    footprint->seen = (Map){0};
    footprint->paths = (Strings){0};
}

System system_of_image(Arena *arena, const char *root, const char *name, Strings environment)
{
    struct KnownFolders *const folders = ARENA_NEW(arena, struct KnownFolders, 1);
    *folders = (struct KnownFolders){arena, PTHREAD_MUTEX_INITIALIZER};
    return (System){root, name, environment, .folders = folders};
}

const char *system_place(Arena *arena, const System *system)
{
    return system_is_image(system) ? arena_printf(arena, " in the image %s", system->name) : "";
}

/* Call it with the lock held. */
static const char *resolve_folder(const System *system, const char *path)
{
    struct KnownFolders *const known = system->folders;
    if (string_equal(path, "/") || path[0] != '/')
        return "/";
    const char *resolved = map_get(&known->resolved, path);
    if (resolved)
        return resolved;
    const char *const above = resolve_folder(system, path_parent(known->arena, path));
    resolved =
        above ? rooted_resolve(known->arena, system->root, above, path_name(path), NULL) : NULL;
    if (resolved)
        map_add(known->arena, &known->resolved, arena_string(known->arena, path),
                arena_string(known->arena, resolved));
    return resolved;
}

static const char *resolve_in_image(Arena *arena, const System *system, const char *path)
{
    pthread_mutex_lock(&system->folders->lock);
    const char *const folder = resolve_folder(system, path_parent(arena, path));
    pthread_mutex_unlock(&system->folders->lock);
    return folder && path[0] == '/'
               ? rooted_resolve(arena, system->root, folder, path_name(path), NULL)
               : NULL;
}

const char *system_file(Arena *arena, const System *system, const char *path)
{
    if (!system_is_image(system))
        return path;
    const char *const resolved = resolve_in_image(arena, system, path);
    return resolved ? arena_printf(arena, "%s%s", system->root, resolved) : "";
}

bool system_has_file(const System *system, const char *path)
{
    AUTO(Arena) arena = {0};
    return file_is_regular(system_file(&arena, system, path));
}

bool system_has_folder(const System *system, const char *path)
{
    AUTO(Arena) arena = {0};
    return folder_exists(system_file(&arena, system, path));
}

const char *system_resolve(Arena *arena, const System *system, const char *path)
{
    Error ignored;
    if (!system_is_image(system))
        return path_resolve(arena, path, &path, &ignored) ? path : NULL;
    return access(system_file(arena, system, path), F_OK) == 0
               ? resolve_in_image(arena, system, path)
               : NULL;
}

Strings system_match(Arena *arena, const System *system, const char *folder, const char *pattern)
{
    if (!system_is_image(system))
        return folder_match(arena, folder, pattern);

    /* One level at a time, since any of them may be a link. */
    const Strings levels = strings_split(arena, pattern, "/");
    Strings paths = {0};
    LIST_ADD(arena, &paths, folder);
    for (size_t level = 0; level < levels.count; level++) {
        const Strings above = paths;
        paths = (Strings){0};
        for (size_t i = 0; i < above.count; i++) {
            const char *const ours = system_file(arena, system, above.items[i]);
            const Strings found =
                folder_exists(ours) ? folder_match(arena, ours, levels.items[level]) : (Strings){0};
            for (size_t j = 0; j < found.count; j++)
                LIST_ADD(arena, &paths,
                         path_join(arena, above.items[i], path_name(found.items[j])));
        }
    }
    strings_sort_unique(&paths);
    return paths;
}

const char *system_find_program(Arena *arena, const System *system, const char *name)
{
    if (!system_is_image(system))
        return path_find_program(arena, name);
    const char *const search = name[0] == '/' ? "/" : system_variable(system, "PATH");
    const Strings folders = strings_split(arena, search ? search : "", ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *const path = path_join(arena, folders.items[i], name);
        const char *const file = system_file(arena, system, path);
        if (file_is_regular(file) && access(file, X_OK) == 0)
            return path;
    }
    return NULL;
}

const char *system_variable(const System *system, const char *name)
{
    if (!system_is_image(system))
        return variable_value(name);
    for (size_t i = system->environment.count; i-- > 0;) {
        const char *value = system->environment.items[i];
        if (string_take(&value, name) && string_take(&value, "="))
            return *value ? value : NULL;
    }
    return NULL;
}

void system_note(const System *system, const char *path)
{
    Footprint *const footprint = system ? system->footprint : NULL;
    if (!footprint)
        return;
    Arena *const arena = &footprint->arena;
    pthread_mutex_lock(&footprint->lock);
    if (!map_has(&footprint->seen, path)) {
        map_add(arena, &footprint->seen, arena_string(arena, path), NULL);
        const char *const end =
            rooted_resolve(arena, system->root ? system->root : "", "/", path, &footprint->paths);
        if (end)
            LIST_ADD(arena, &footprint->paths, end);
    }
    pthread_mutex_unlock(&footprint->lock);
}
