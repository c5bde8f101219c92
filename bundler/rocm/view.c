/* How a sandbox shows an install, and the names that its files have there. */
#include "rocm/install.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A prefix such as ~, ~/.local or /tmp holds much besides ROCm, keys perhaps. */
static bool is_shared_with_user(Arena *arena, const char *prefix)
{
    const char *home = getenv("HOME");
    Error ignored = {0};
    if (path_is_within("/tmp", prefix))
        return true;
    return home && path_resolve(arena, home, &home, &ignored) &&
           path_is_within(path_join(arena, home, ".local"), prefix);
}

static void add_prefix(Arena *arena, Strings *folders, const char *prefix)
{
    if (string_equal(prefix, "/usr"))
        return;
    if (!is_shared_with_user(arena, prefix)) {
        LIST_ADD(arena, folders, prefix);
        return;
    }
    static const char *const parts[] = {"amdgcn", "bin",     "include", "lib",
                                        "lib64",  "libexec", "llvm",    "share/hip"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (folder_exists(path_join(arena, prefix, parts[i])))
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
        const char *real = NULL;
        Error ignored = {0};
        if (!path_resolve(arena, path_join(arena, install->root, parts[i]), &real, &ignored) ||
            path_is_within(real, install->root) || sandbox_shows(real))
            continue;
        const char *const above = path_parent(arena, real);
        if (folder_exists(real))
            add_prefix(arena, &folders, real);
        else if (string_equal(path_name(above), "bin"))
            add_prefix(arena, &folders, path_parent(arena, above));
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

Binds install_binds(Arena *arena, const Install *install)
{
    Strings own = {0};
    add_prefix(arena, &own, install->root);
    if (install->hipcc && string_equal(path_parent(arena, install->hipcc), install->root) &&
        !strings_contain(own, install->root))
        LIST_ADD(arena, &own, install->hipcc);
    const Strings linked = linked_folders(arena, install);

    /* A moved install stays at its own path too, where its absolute links lead. */
    const bool is_moved = !string_equal(install->root, install->location);
    const bool nested = path_is_within(install->root, install->location) ||
                        path_is_within(install->location, install->root);
    Binds binds = {0};
    for (size_t i = 0; i < linked.count; i++)
        LIST_ADD(arena, &binds, (Bind){BIND_READ, linked.items[i], NULL});
    for (size_t i = 0; i < own.count; i++) {
        if (!sandbox_shows(own.items[i]) && !(is_moved && nested))
            LIST_ADD(arena, &binds, (Bind){BIND_READ, own.items[i], NULL});
        if (is_moved)
            LIST_ADD(
                arena, &binds,
                (Bind){BIND_READ, own.items[i], install_path_inside(arena, install, own.items[i])});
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

void install_prepare_run(Arena *arena, const Install *install, SandboxCommand *command)
{
    const Binds binds = install_binds(arena, install);
    for (size_t i = 0; i < binds.count; i++)
        LIST_ADD(arena, &command->binds, binds.items[i]);
    const bool is_system = install->layout == INSTALL_DEBIAN && string_equal(install->root, "/usr");
    if (is_system || install->library_folders.count == 0)
        return;

    Strings folders = {0};
    for (size_t i = 0; i < install->library_folders.count; i++)
        LIST_ADD(arena, &folders,
                 install_path_inside(arena, install, install->library_folders.items[i]));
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
