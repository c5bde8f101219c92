/* Finding an install. How a sandbox shows it is in view.c. */
#include "rocm/install.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>
#include <sys/utsname.h>

static const char wheel_prefix[] = "_rocm_sdk_";

const char *install_layout_name(InstallLayout layout)
{
    static const char *const names[] = {
        [INSTALL_CLASSIC] = "classic", [INSTALL_DEBIAN] = "debian", [INSTALL_WHEELS] = "wheels"};
    return names[layout];
}

static const char *hipcc_under(Arena *arena, const System *system, const char *prefix)
{
    return system_find_program(arena, system, path_join(arena, prefix, "bin/hipcc"));
}

static void add_folders(Arena *arena, const System *system, Strings *folders, const char *under,
                        const char *pattern)
{
    const Strings found = system_match(arena, system, under, pattern);
    for (size_t i = 0; i < found.count; i++)
        if (system_has_folder(system, found.items[i]))
            LIST_ADD(arena, folders, found.items[i]);
}

static const char *multiarch_pattern(Arena *arena)
{
    struct utsname machine = {0};
    uname(&machine);
    return arena_printf(arena, "lib/%s-linux-*", machine.machine);
}

/* The folder of Python packages that `folder` is, is a ROCm wheel of, or is the environment of. */
static const char *find_site(Arena *arena, const System *system, const char *folder)
{
    if (string_starts_with(path_name(folder), wheel_prefix))
        return path_parent(arena, folder);
    static const char *const patterns[] = {"_rocm_sdk_*", "lib*/python3*/*-packages/_rocm_sdk_*"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        const Strings wheels = system_match(arena, system, folder, patterns[i]);
        if (wheels.count > 0)
            return system_resolve(arena, system, path_parent(arena, wheels.items[0]));
    }
    return NULL;
}

static bool is_python_script(Arena *arena, const System *system, const char *path)
{
    Error ignored = {0};
    Bytes bytes = {0};
    return file_read(arena, system_file(arena, system, path), 64 * 1024, &bytes, &ignored) &&
           bytes_start_with(bytes, "#!") && strstr((const char *)bytes.data, "import ");
}

/* pip's bin/hipcc only starts the one in the devel wheel, or else in the core wheel. Starting that
 * one ourselves gives the same command, and keeps Python out of the sandbox. */
static const char *wheels_hipcc(Arena *arena, const Install *install)
{
    const System *const system = install->system;
    const char *const own = hipcc_under(arena, system, install->root);
    if (own && !is_python_script(arena, system, own))
        return own;
    for (size_t i = 0; i < install->prefixes.count; i++) {
        const char *const inner = hipcc_under(arena, system, install->prefixes.items[i]);
        if (inner)
            return inner;
    }
    return own;
}

static Install wheels_at(Arena *arena, const System *system, const char *site)
{
    const char *const python = path_parent(arena, site);
    Install install = {.system = system, .layout = INSTALL_WHEELS, .root = site};
    if (string_starts_with(path_name(python), "python"))
        install.root = path_parent(arena, path_parent(arena, python));

    add_folders(arena, system, &install.prefixes, site, "_rocm_sdk_devel*");
    add_folders(arena, system, &install.prefixes, site, "_rocm_sdk_core*");
    add_folders(arena, system, &install.prefixes, site, "_rocm_sdk_libraries*");
    for (size_t i = 0; i < install.prefixes.count; i++) {
        add_folders(arena, system, &install.library_folders, install.prefixes.items[i], "lib");
        add_folders(arena, system, &install.library_folders, install.prefixes.items[i],
                    "lib/rocm_sysdeps/lib");
    }
    install.hipcc = wheels_hipcc(arena, &install);
    return install;
}

static Install prefix_at(Arena *arena, const System *system, const char *root)
{
    Install install = {.system = system, .root = root, .hipcc = hipcc_under(arena, system, root)};
    LIST_ADD(arena, &install.prefixes, root);
    add_folders(arena, system, &install.library_folders, root, multiarch_pattern(arena));
    const bool packaged = install.library_folders.count > 0 || string_equal(root, "/usr");
    install.layout = packaged ? INSTALL_DEBIAN : INSTALL_CLASSIC;
    add_folders(arena, system, &install.library_folders, root, "lib");
    add_folders(arena, system, &install.library_folders, root, "lib64");
    return install;
}

/* Describes what may be an install. `folder` has its links resolved. */
static Install install_at(Arena *arena, const System *system, const char *folder,
                          const char *found_by)
{
    const char *const site = find_site(arena, system, folder);
    Install install = site ? wheels_at(arena, system, site) : prefix_at(arena, system, folder);
    install.location = install.root;
    install.found_by = found_by;
    return install;
}

static bool holds(Arena *arena, const Install *install, const char *pattern)
{
    const System *const system = install->system;
    for (size_t i = 0; i < install->library_folders.count; i++)
        if (system_match(arena, system, install->library_folders.items[i], pattern).count > 0)
            return true;
    return false;
}

static bool is_install(Arena *arena, const Install *install)
{
    static const char *const signs[] = {"hipblaslt",   "rocblas",          "libamdhip64.so*",
                                        "libhip*.so*", "librocsparse.so*", "librocrand.so*"};
    bool found = install->hipcc;
    for (size_t i = 0; !found && i < COUNT_OF(signs); i++)
        found = holds(arena, install, signs[i]);
    return found;
}

static bool find_named(Arena *arena, const System *system, const char *named, const char *found_by,
                       Install *install, Error *error)
{
    const char *const root = system_resolve(arena, system, named);
    if (!root || !system_has_folder(system, root))
        return FAIL(
            error, STATUS_UNABLE,
            "%s names %s, which is not a folder%s; name the root of a ROCm install, such as "
            "/opt/rocm",
            found_by, named, system_place(arena, system));
    *install = install_at(arena, system, root, found_by);
    if (is_install(arena, install) || holds(arena, install, "*.so*"))
        return true;

    const char *const above = path_parent(arena, root);
    const char *const remedy = hipcc_under(arena, system, above)
                                   ? arena_printf(arena, "did you mean %s?", above)
                                   : "name the folder that holds bin and lib";
    return FAIL(error, STATUS_UNABLE,
                "%s names %s, which is no ROCm install%s: it has neither bin/hipcc nor ROCm's "
                "libraries; %s",
                found_by, named, system_place(arena, system), remedy);
}

static bool find_at(Arena *arena, const System *system, const char *folder, const char *found_by,
                    Install *install)
{
    const char *const root = system_resolve(arena, system, folder);
    if (!root)
        return false;
    *install = install_at(arena, system, root, found_by);
    return is_install(arena, install);
}

/* A program's install is the folder above its `bin`, or else its own. */
static const char *root_of_program(Arena *arena, const char *program)
{
    const char *const folder = path_parent(arena, program);
    return string_equal(path_name(folder), "bin") ? path_parent(arena, folder) : folder;
}

/* A link leads to its install, unless it stands in an environment that has wheels of its own. */
static bool find_by_hipcc(Arena *arena, const System *system, Install *install)
{
    const char *const named = system_find_program(arena, system, "hipcc");
    const char *const hipcc = named ? system_resolve(arena, system, named) : NULL;
    if (!hipcc)
        return false;
    const char *const environment = root_of_program(arena, named);
    if (find_site(arena, system, environment) &&
        find_at(arena, system, environment, "PATH", install))
        return true;
    *install = install_at(arena, system, root_of_program(arena, hipcc), "PATH");
    if (!install->hipcc)
        install->hipcc = hipcc;
    return true;
}

/* A runtime-only set of wheels has no hipcc, but its environment is on PATH. */
static bool find_wheels_on_path(Arena *arena, const System *system, Install *install)
{
    const char *const search = system_variable(system, "PATH");
    const Strings folders = strings_split(arena, search ? search : "", ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *const above = path_parent(arena, path_normalize(arena, folders.items[i]));
        if (above[0] == '/' && find_site(arena, system, above) &&
            find_at(arena, system, above, "PATH", install))
            return true;
    }
    return false;
}

bool install_find(Arena *arena, const char *named, Install *install, Error *error)
{
    return install_find_in(arena, NULL, named, install, error);
}

bool install_find_if_any(Arena *arena, const System *system, const char *named, Install *install,
                         Error *error)
{
    if (named)
        return find_named(arena, system, named, "--rocm", install, error);
    static const char *const variables[] = {"ROCM_PATH", "ROCM_HOME"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *const value = system_variable(system, variables[i]);
        if (value)
            return find_named(arena, system, value, variables[i], install, error);
    }
    if (!find_at(arena, system, "/opt/rocm", "/opt/rocm", install) &&
        !find_by_hipcc(arena, system, install) && !find_wheels_on_path(arena, system, install) &&
        !find_at(arena, system, "/usr", "/usr", install))
        *install = (Install){system, INSTALL_DEBIAN, .root = "/usr", .location = "/usr"};
    return true;
}

bool install_find_in(Arena *arena, const System *system, const char *named, Install *install,
                     Error *error)
{
    if (!install_find_if_any(arena, system, named, install, error))
        return false;
    if (install->found_by)
        return true;
    if (system_is_image(system))
        return FAIL(error, STATUS_UNABLE,
                    "no ROCm install was found in the image %s: it sets neither ROCM_PATH nor "
                    "ROCM_HOME, its /opt/rocm holds none, and there is no hipcc on its PATH. Name "
                    "the install's folder in it with --rocm DIR, or another image with --image",
                    system->name);
    return FAIL(error, STATUS_UNABLE,
                "no ROCm install was found: ROCM_PATH and ROCM_HOME are not set, /opt/rocm holds "
                "none, and there is no hipcc on PATH. Name one with --rocm DIR, or install one (on "
                "Debian: apt-get install hipcc libamdhip64-dev rocm-device-libs)");
}

static Strings places_for(Arena *arena, const Install *install, const char *name)
{
    Strings places = {0};
    LIST_ADD(arena, &places, path_join(arena, install->root, name));
    for (size_t i = 0; i < install->prefixes.count; i++)
        LIST_ADD(arena, &places, path_join(arena, install->prefixes.items[i], name));
    for (size_t i = 0; string_starts_with(name, "lib/") && i < install->library_folders.count; i++)
        LIST_ADD(arena, &places,
                 path_join(arena, install->library_folders.items[i], name + strlen("lib/")));
    return places;
}

/* Without a development package, libx.so is there only as libx.so.N. */
static const char *file_or_soname(Arena *arena, const System *system, const char *path)
{
    if (system_resolve(arena, system, path))
        return path;
    const Strings versions = system_match(arena, system, path_parent(arena, path), "*.so.[0-9]*");
    const char *const stem = arena_printf(arena, "%s.", path);
    for (size_t i = 0; string_ends_with(path, ".so") && i < versions.count; i++)
        if (string_starts_with(versions.items[i], stem))
            return versions.items[i];
    return NULL;
}

bool install_file(Arena *arena, const Install *install, const char *name, const char **path,
                  Error *error)
{
    const System *const system = install->system;
    name = path_normalize(arena, name);
    if (!path_is_plain(name))
        return FAIL(error, STATUS_INVALID, "%s is not a path inside the ROCm install", name);
    const Strings places = places_for(arena, install, name);
    for (size_t i = 0; i < places.count; i++) {
        const char *const found = file_or_soname(arena, system, places.items[i]);
        const char *const real = found ? system_resolve(arena, system, found) : NULL;
        if (!real)
            continue;
        if (!path_is_within(real, install->root))
            return FAIL(error, STATUS_INVALID, "%s leads to %s, outside %s", found, real,
                        install->root);
        system_note(system, found);
        *path = system_file(arena, system, real);
        return true;
    }
    return FAIL(error, STATUS_UNABLE,
                "the ROCm install at %s%s (found by %s) has no %s; install the package that holds "
                "it, or name another install with --rocm",
                install->root, system_place(arena, system), install->found_by, name);
}

const char *install_library(Arena *arena, const Install *install, const char *stem)
{
    const System *const system = install->system;
    for (size_t i = 0; i < install->library_folders.count; i++) {
        const char *const found = file_or_soname(
            arena, system,
            arena_printf(arena, "%s/%s.so", install->library_folders.items[i], stem));
        if (found)
            return found;
    }
    return NULL;
}
