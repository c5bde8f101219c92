/* How a sandbox shows an install, and the names that its files have there. */
#include "rocm/install.h"

#include "base/path.h"
#include "base/text.h"
#include "sandbox/view.h"

#include <string.h>

/* A prefix such as ~, ~/.local or /tmp holds much besides ROCm, keys perhaps. */
static bool is_shared_with_user(Arena *arena, const System *system, const char *prefix)
{
    const char *const named = system_variable(system, "HOME");
    const char *const home = named ? system_resolve(arena, system, named) : NULL;
    return path_is_within("/tmp", prefix) ||
           (home && path_is_within(path_join(arena, home, ".local"), prefix));
}

static void add_prefix(Arena *arena, const System *system, Strings *folders, const char *prefix)
{
    if (string_equal(prefix, "/usr"))
        return;
    if (!is_shared_with_user(arena, system, prefix)) {
        LIST_ADD(arena, folders, prefix);
        return;
    }
    static const char *const parts[] = {"amdgcn", "bin",     "include", "lib",
                                        "lib64",  "libexec", "llvm",    "share/hip"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (system_has_folder(system, path_join(arena, prefix, parts[i])))
            LIST_ADD(arena, folders, path_join(arena, prefix, parts[i]));
}

/* An install may be put together from links, as Spack's views are. */
static Strings linked_folders(Arena *arena, const Install *install)
{
    static const char *const parts[] = {"bin/hipcc", "bin/clang",   "lib/llvm/bin/clang",
                                        "include",   "include/hip", "lib",
                                        "lib/llvm",  "llvm",        "amdgcn"};
    Strings folders = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *const real =
            system_resolve(arena, install->system, path_join(arena, install->root, parts[i]));
        if (!real || path_is_within(real, install->root) || sandbox_shows(real))
            continue;
        const char *const above = path_parent(arena, real);
        if (system_has_folder(install->system, real))
            add_prefix(arena, install->system, &folders, real);
        else if (string_equal(path_name(above), "bin"))
            add_prefix(arena, install->system, &folders, path_parent(arena, above));
        else
            LIST_ADD(arena, &folders, real);
    }
    strings_sort_unique(&folders);
    return folders;
}

static const char *moved(Arena *arena, const char *path, const char *from, const char *to)
{
    if (string_equal(from, to) || !path_is_within(path, from))
        return path;
    return arena_printf(arena, "%s%s", to, path + strlen(from));
}

const char *install_path_inside(Arena *arena, const Install *install, const char *path)
{
    return moved(arena, path, install->root, install->location);
}

const char *install_path_outside(Arena *arena, const Install *install, const char *path)
{
    return moved(arena, path, install->location, install->root);
}

static Strings own_parts(Arena *arena, const Install *install)
{
    Strings own = {0};
    add_prefix(arena, install->system, &own, install->root);
    if (install->hipcc && string_equal(path_parent(arena, install->hipcc), install->root) &&
        !strings_contain(own, install->root))
        LIST_ADD(arena, &own, install->hipcc);
    return own;
}

Strings install_parts(Arena *arena, const Install *install)
{
    Strings parts = own_parts(arena, install);
    strings_add_all(arena, &parts, linked_folders(arena, install));
    return parts;
}

static Bind bind_of(Arena *arena, const Install *install, const char *path, const char *target)
{
    return (Bind){BIND_READ, system_file(arena, install->system, path), target};
}

Binds install_binds(Arena *arena, const Install *install)
{
    const Strings own = own_parts(arena, install);
    const Strings linked = linked_folders(arena, install);

    /* A moved install stays at its own path too, where its absolute links lead. */
    const bool is_moved = !string_equal(install->root, install->location);
    const bool nested = path_is_within(install->root, install->location) ||
                        path_is_within(install->location, install->root);
    Binds binds = {0};
    for (size_t i = 0; i < linked.count; i++)
        LIST_ADD(arena, &binds, bind_of(arena, install, linked.items[i], linked.items[i]));
    for (size_t i = 0; i < own.count; i++) {
        if (!sandbox_shows(own.items[i]) && !(is_moved && nested))
            LIST_ADD(arena, &binds, bind_of(arena, install, own.items[i], own.items[i]));
        if (is_moved)
            LIST_ADD(arena, &binds,
                     bind_of(arena, install, own.items[i],
                             install_path_inside(arena, install, own.items[i])));
    }
    return binds;
}

bool install_show_at(Install *install, const char *location)
{
    if (string_equal(location, install->root)) {
        install->location = install->root;
        return true;
    }
    if (string_equal(install->root, "/usr") || location[0] != '/' || !path_is_plain(location + 1) ||
        sandbox_shows(location) || string_equal(location, "/usr") ||
        string_equal(location, "/tmp") || path_is_within(location, "/proc") ||
        path_is_within(location, "/dev"))
        return false;
    install->location = location;
    return true;
}

/* AMD's packages reach their versioned folder through /opt/rocm, and so do users' scripts and run
 * paths. They keep their own libdrm in /opt/amdgpu. Returns the library folders there. */
static Strings show_amd_folders(Arena *arena, const Install *install, Binds *binds)
{
    static const char usual[] = "/opt/rocm";
    static const char driver[] = "/opt/amdgpu";
    const System *const system = install->system;
    if (!path_is_within(install->location, usual) &&
        string_equal(system_resolve(arena, system, usual), install->root))
        LIST_ADD(arena, binds, bind_of(arena, install, usual, usual));
    if (install->layout == INSTALL_WHEELS || !system_has_folder(system, driver))
        return (Strings){0};
    LIST_ADD(arena, binds, bind_of(arena, install, driver, driver));
    Strings folders = system_match(arena, system, driver, "lib/*-linux-*");
    strings_add_all(arena, &folders, system_match(arena, system, driver, "lib64"));
    return folders;
}

void install_prepare_run(Arena *arena, const Install *install, SandboxCommand *command)
{
    const Binds binds = install_binds(arena, install);
    for (size_t i = 0; i < binds.count; i++)
        LIST_ADD(arena, &command->binds, binds.items[i]);
    const Strings driver_folders = show_amd_folders(arena, install, &command->binds);
    const bool is_system = install->layout == INSTALL_DEBIAN && string_equal(install->root, "/usr");
    if (is_system || install->library_folders.count == 0)
        return;

    Strings folders = {0};
    for (size_t i = 0; i < install->library_folders.count; i++)
        LIST_ADD(arena, &folders,
                 install_path_inside(arena, install, install->library_folders.items[i]));
    strings_add_all(arena, &folders, driver_folders);
    const char *const joined = strings_join(arena, folders, ":");
    for (size_t i = 0; i < command->environment.count; i++) {
        const char **const setting = &command->environment.items[i];
        if (string_starts_with(*setting, "LD_LIBRARY_PATH=")) {
            *setting = arena_printf(arena, "%s:%s", *setting, joined);
            return;
        }
    }
    LIST_ADD(arena, &command->environment, arena_printf(arena, "LD_LIBRARY_PATH=%s", joined));
}
