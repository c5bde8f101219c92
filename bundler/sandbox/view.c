#include "sandbox/view.h"

#include "base/path.h"
#include "base/text.h"

#include <limits.h>
#include <unistd.h>

/* /usr/local is left out because its headers shadow the system's, and /usr/src because containers
 * keep checkouts there. clang reads the release files to choose its linker's flags. */
static const char *const system_paths[] = {
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/sbin",
    "/usr/share",
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/sbin",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/os-release",
    "/etc/lsb-release",
    "/etc/debian_version",
    "/etc/redhat-release",
};

bool sandbox_shows(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(system_paths); i++)
        if (path_is_within(path, system_paths[i]))
            return true;
    return false;
}

static void show_system(Arena *arena, Strings *options)
{
    for (size_t i = 0; i < COUNT_OF(system_paths); i++) {
        const char *const path = system_paths[i];
        char link[PATH_MAX];
        const ssize_t length = readlink(path, link, sizeof link);
        if (length > 0 && folder_exists(path))
            STRINGS_ADD(arena, options, "--symlink", arena_copy(arena, link, (size_t)length), path);
        else
            STRINGS_ADD(arena, options, "--ro-bind-try", path, path);
    }
    STRINGS_ADD(arena, options, "--proc", "/proc", "--dev", "/dev");
}

static void show_binds(Arena *arena, const char *root, Binds binds, Strings *options)
{
    static const char *const option_for[] = {
        [BIND_READ] = "--ro-bind",
        [BIND_WRITE] = "--bind",
        [BIND_DEVICE] = "--dev-bind",
    };
    for (size_t i = 0; i < binds.count; i++) {
        const Bind bind = binds.items[i];
        const char *const target = bind.target ? bind.target : bind.source;
        if (string_equal(bind.source, target) && bind.kind == BIND_READ && sandbox_shows(target) &&
            !path_is_within(target, root))
            continue;
        STRINGS_ADD(arena, options, option_for[bind.kind], bind.source, target);
        if (path_is_within(root, bind.source) && !string_equal(root, bind.source))
            STRINGS_ADD(arena, options, "--tmpfs",
                        path_join(arena, target, path_between(arena, bind.source, root)));
    }
}

bool view_describe(Arena *arena, const Stage *stage, Binds binds, Strings *options, Error *error)
{
    const char *const root = stage->options.root;
    const char *const mount = stage->options.mount;
    /* On disk, so that filling it does not get round the limit on memory. */
    const char *const temporary = path_join(arena, stage->scratch.path, "tmp");
    if (!folder_make(temporary, error))
        return false;

    show_system(arena, options);
    /* A root that lies in a folder that is shown, here or by a bind, is covered up again. */
    if (sandbox_shows(root))
        STRINGS_ADD(arena, options, "--tmpfs", root);
    STRINGS_ADD(arena, options, "--bind", temporary, "/tmp");
    STRINGS_ADD(arena, options, "--bind", stage->side, stage->side_inside);
    STRINGS_ADD(arena, options, "--bind", stage->tree, mount);
    for (size_t i = 0; i < stage->shown.count; i++)
        STRINGS_ADD(arena, options, "--ro-bind", stage->shown.items[i].source,
                    path_join(arena, mount, stage->shown.items[i].path));
    show_binds(arena, root, binds, options);
    STRINGS_ADD(arena, options, "--remount-ro", "/", "--chdir", mount);
    return true;
}
