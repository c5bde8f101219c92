#include "base/path.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    if (name[0] == '/' || string_equal(folder, "."))
        return arena_string(arena, name);
    return arena_printf(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_parent(Arena *arena, const char *path)
{
    const char *const slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_copy(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static Strings components(Arena *arena, const char *path)
{
    const Strings all = strings_split(arena, path, "/");
    Strings kept = {0};
    for (size_t i = 0; i < all.count; i++) {
        const bool up = string_equal(all.items[i], "..");
        const bool above_root = up && kept.count == 0 && path[0] == '/';
        if (up && kept.count > 0 && !string_equal(kept.items[kept.count - 1], ".."))
            kept.count--;
        else if (!above_root && !string_equal(all.items[i], "."))
            LIST_ADD(arena, &kept, all.items[i]);
    }
    return kept;
}

const char *path_normalize(Arena *arena, const char *path)
{
    AUTO(Arena) scratch = {0};
    const char *const joined = strings_join(&scratch, components(&scratch, path), "/");
    if (path[0] == '/')
        return arena_printf(arena, "/%s", joined);
    return *joined ? arena_string(arena, joined) : ".";
}

bool path_is_plain(const char *path)
{
    for (;; path++) {
        const size_t length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") == length)
            return false;
        path += length;
        if (*path == '\0')
            return true;
    }
}

bool path_is_within(const char *path, const char *folder)
{
    if (string_equal(folder, "/"))
        return path[0] == '/';
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

int path_compare(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return (*a == '/' ? 1 : (unsigned char)*a) - (*b == '/' ? 1 : (unsigned char)*b);
}

const char *path_between(Arena *arena, const char *folder, const char *path)
{
    AUTO(Arena) scratch = {0};
    const Strings from = components(&scratch, folder);
    const Strings to = components(&scratch, path);
    size_t shared = 0;
    while (shared < from.count && shared < to.count &&
           string_equal(from.items[shared], to.items[shared]))
        shared++;

    Strings way = {0};
    for (size_t i = shared; i < from.count; i++)
        LIST_ADD(&scratch, &way, "..");
    for (size_t i = shared; i < to.count; i++)
        LIST_ADD(&scratch, &way, to.items[i]);
    return way.count > 0 ? strings_join(arena, way, "/") : ".";
}

bool path_resolve(Arena *arena, const char *path, const char **resolved, Error *error)
{
    char buffer[PATH_MAX];
    if (!realpath(path, buffer))
        return FAIL_ERRNO(error, STATUS_INVALID, "cannot find %s", path);
    *resolved = arena_string(arena, buffer);
    return true;
}

bool path_resolve_within(Arena *arena, const char *base, const char *name, const char **resolved,
                         Error *error)
{
    AUTO(Arena) scratch = {0};
    const char *real_base = NULL;
    if (!path_resolve(&scratch, base, &real_base, error))
        return false;

    const char *const whole = path_normalize(&scratch, path_join(&scratch, real_base, name));
    const char *existing = whole;
    struct stat status;
    while (lstat(existing, &status) != 0 && errno == ENOENT)
        existing = path_parent(&scratch, existing);

    const char *real = NULL;
    if (!path_resolve(&scratch, existing, &real, error))
        return false;
    const char *const rest = whole + strlen(existing);
    *resolved = path_normalize(arena, arena_printf(&scratch, "%s/%s", real, rest));
    if (!path_is_within(*resolved, real_base))
        return FAIL(error, STATUS_INVALID, "%s leads to %s, outside %s", name, *resolved,
                    real_base);
    return true;
}

const char *path_follow(Arena *arena, const char *path)
{
    enum { MOST_LINKS = 40 }; /* as in Linux */
    char target[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        const ssize_t size = readlink(path, target, sizeof target);
        if (size <= 0)
            break;
        path = path_join(arena, path_parent(arena, path), arena_copy(arena, target, (size_t)size));
    }
    return path;
}

const char *path_find_program(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return file_is_regular(name) && access(name, X_OK) == 0 ? name : NULL;

    const char *const search = getenv("PATH");
    const Strings folders = strings_split(arena, search ? search : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *const program =
            path_find_program(arena, arena_printf(arena, "%s/%s", folders.items[i], name));
        if (program)
            return program;
    }
    return NULL;
}

bool path_of_installed(Arena *arena, const char *name, const char **path, Error *error)
{
    const char *self = NULL;
    if (!path_resolve(arena, "/proc/self/exe", &self, error))
        return FAIL(error, STATUS_UNABLE, "%s; is /proc mounted?", error->message);
    *path = path_join(arena, path_parent(arena, path_parent(arena, self)), name);
    if (access(*path, F_OK) != 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "this install of fixture lacks %s", *path);
    return true;
}
