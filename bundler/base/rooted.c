#include "base/rooted.h"

#include "base/path.h"
#include "base/text.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

/* The kernel's own limit. */
enum { LINK_LIMIT = 40 };

const char *link_target(Arena *arena, const char *path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? arena_copy(arena, target, (size_t)length) : NULL;
}

const char *rooted_resolve(Arena *arena, const char *root, const char *start, const char *path,
                           Strings *links)
{
    AUTO(Arena) scratch = {0};
    const char *reached = path[0] == '/' ? "/" : start;
    unsigned followed = 0;
    while (*(path += strspn(path, "/"))) {
        const char *const name = arena_copy(&scratch, path, strcspn(path, "/"));
        path += strlen(name);
        if (string_equal(name, ".."))
            reached = path_parent(&scratch, reached);
        if (!path_is_plain(name))
            continue;

        const char *const next = path_join(&scratch, reached, name);
        const char *const target =
            link_target(&scratch, arena_printf(&scratch, "%s%s", root, next));
        if (!target) {
            reached = next;
            continue;
        }
        if (++followed > LINK_LIMIT)
            return NULL;
        if (links)
            LIST_ADD(arena, links, arena_string(arena, next));
        if (target[0] == '/')
            reached = "/";
        path = arena_printf(&scratch, "%s%s", target, path);
    }
    return arena_string(arena, reached);
}
