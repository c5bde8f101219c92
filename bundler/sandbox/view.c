#include "sandbox/view.h"

#include "base/path.h"
#include "base/rooted.h"
#include "base/text.h"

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

bool view_takes_from_system(const SandboxCommand *command, const char *path)
{
    AUTO(Arena) arena = {0};
    bool taken = sandbox_shows(path);
    for (size_t i = 0; !taken && i < command->binds.count; i++) {
        const Bind bind = command->binds.items[i];
        const char *const target = bind.target ? bind.target : bind.source;
        taken = bind.kind == BIND_READ && path_is_within(path, target) &&
                string_equal(bind.source, system_file(&arena, command->system, target));
    }
    return taken;
}

static void show_system(Arena *arena, const System *system, Strings *options)
{
    for (size_t i = 0; i < COUNT_OF(system_paths); i++) {
        const char *const path = system_paths[i];
        const char *const above = system_file(arena, system, path_parent(arena, path));
        const char *const link = link_target(arena, path_join(arena, above, path_name(path)));
        if (link && system_has_folder(system, path)) {
            STRINGS_ADD(arena, options, "--symlink", link, path);
            system_note(system, path);
        } else {
            STRINGS_ADD(arena, options, "--ro-bind-try", system_file(arena, system, path), path);
        }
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

bool view_describe(Arena *arena, const Stage *stage, const SandboxCommand *command,
                   Strings *options, Error *error)
{
    const char *const root = stage->options.root;
    const char *const mount = stage->options.mount;
    /* On disk, so that filling it does not get round the limit on memory. */
    const char *const temporary = path_join(arena, stage->scratch.path, "tmp");
    if (!folder_make(temporary, error))
        return false;

    show_system(arena, command->system, options);
    /* A root that lies in a folder that is shown, here or by a bind, is covered up again. */
    if (sandbox_shows(root) && !system_is_image(command->system))
        STRINGS_ADD(arena, options, "--tmpfs", root);
    STRINGS_ADD(arena, options, "--bind", temporary, "/tmp");
    STRINGS_ADD(arena, options, "--bind", stage->side, stage->side_inside);
    STRINGS_ADD(arena, options, "--bind", stage->tree, mount);
    for (size_t i = 0; i < stage->shown.count; i++)
        STRINGS_ADD(arena, options, "--ro-bind", stage->shown.items[i].source,
                    path_join(arena, mount, stage->shown.items[i].path));
    show_binds(arena, root, command->binds, options);
    STRINGS_ADD(arena, options, "--remount-ro", "/", "--chdir", mount);
    return true;
}
