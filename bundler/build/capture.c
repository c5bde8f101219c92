#include "build/capture.h"

#include "base/path.h"
#include "base/text.h"
#include "build/session.h"
#include "rocm/tensile.h"

static void note_all(const System *system, Strings paths)
{
    for (size_t i = 0; i < paths.count; i++)
        system_note(system, paths.items[i]);
}

/* clang lists their folder, and takes it only if it has every one that it might need. */
static void note_device_libraries(const Install *install, const Record *record)
{
    AUTO(Arena) arena = {0};
    Strings folders = {0};
    for (size_t i = 0; i < record->fixtures.count; i++) {
        const ToolFiles used = record_used(&arena, record->fixtures.items[i]);
        for (size_t j = 0; j < used.count; j++)
            if (used.items[j].role == TOOL_DEVICE_LIBRARY)
                LIST_ADD(&arena, &folders,
                         path_parent(&arena, path_join(&arena, install->root, used.items[j].name)));
    }
    strings_sort_unique(&folders);
    for (size_t i = 0; i < folders.count; i++)
        note_all(install->system, system_match(&arena, install->system, folders.items[i], "*.bc"));
}

static void note_install(Arena *arena, const Install *install, Strings *environment)
{
    const System *const system = install->system;
    note_all(system, install->prefixes);
    note_all(system, install->library_folders);
    Strings search = {0};
    if (install->hipcc) {
        system_note(system, install->hipcc);
        LIST_ADD(arena, &search, path_parent(arena, install->hipcc));
    }
    if (!strings_contain(search, "/usr/bin"))
        LIST_ADD(arena, &search, "/usr/bin");
    LIST_ADD(arena, environment,
             arena_printf(arena, "PATH=%s:/bin", strings_join(arena, search, ":")));

    /* The variable changes what a hipcc that is run by hand does, so it is set only where needed.
     */
    const bool is_on_path = install->hipcc && (string_equal(install->root, "/usr") ||
                                               string_equal(search.items[0], install->root));
    if (!is_on_path)
        LIST_ADD(arena, environment, arena_printf(arena, "ROCM_PATH=%s", install->root));
}

static void keep_tensile_folders(Arena *arena, const Manifest *manifest, const System *system,
                                 Strings *environment)
{
    Strings settings = {0};
    for (size_t i = 0; i < manifest->fixtures.count; i++) {
        const Fixture *const fixture = manifest->fixtures.items[i];
        if (fixture->kind != FIXTURE_TENSILE)
            continue;
        const char *const variable =
            tensile_variable(fixture->tensile.library == TENSILE_ROCBLAS ? "rocblas" : "hipblaslt");
        const char *const named = system_variable(system, variable);
        const char *const folder = named ? system_resolve(arena, system, named) : NULL;
        if (folder)
            LIST_ADD(arena, &settings, arena_printf(arena, "%s=%s", variable, folder));
    }
    strings_sort_unique(&settings);
    strings_add_all(arena, environment, settings);
}

/* ldd has the dynamic linker open all that a GPU's run would load, and the footprint sees it. */
static bool note_runtime(const Manifest *manifest, const Install *install, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Stage) stage = {0};
    SandboxCommand command = {.system = install->system};
    Strings programs = {0};
    const Checks checks = manifest_program_checks(&arena, manifest);
    for (size_t i = 0; i < checks.count; i++) {
        const Fixtures libraries = fixtures_linked_libraries(&arena, checks.items[i]->needs);
        LIST_ADD(&arena, &programs, checks.items[i]->subject->path);
        for (size_t j = 0; j < libraries.count; j++)
            LIST_ADD(&arena, &programs, libraries.items[j]->path);
    }
    strings_sort_unique(&programs);
    if (programs.count == 0)
        return true;

    const StageOptions options = {
        .root = manifest->root, .mount = manifest->mount, .isolated = true};
    if (!stage_open(&stage, options, error))
        return false;
    LIST_ADD(&arena, &command.arguments, "/usr/bin/ldd");
    for (size_t i = 0; i < programs.count; i++) {
        if (!stage_show(&stage, programs.items[i], error))
            return false;
        LIST_ADD(&arena, &command.arguments, path_join(&arena, manifest->mount, programs.items[i]));
    }
    /* The runtime opens amd_comgr by itself. */
    static const char *const stems[] = {"libamdhip64", "libamd_comgr"};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        const char *const library = install_library(&arena, install, stems[i]);
        if (!library)
            continue;
        LIST_ADD(&arena, &command.arguments, library);
        note_all(install->system,
                 system_match(&arena, install->system, path_parent(&arena, library),
                              arena_printf(&arena, "%s.so.[0-9]", stems[i])));
    }
    system_note(install->system, "/usr/share/libdrm/amdgpu.ids");
    install_prepare_run(&arena, install, &command);
    Outcome outcome;
    return sandbox_run(&arena, &stage, &command, &outcome, error);
}

bool capture_contents(Arena *arena, const Manifest *manifest, const BuildOptions *options,
                      const System *system, const Record *record, ImageContents *contents,
                      Error *error)
{
    *contents = (ImageContents){.system = system, .logger = options->logger};
    Install install;
    Error absent;
    /* The build has said so already if it needed one. */
    if (install_find_in(arena, system, options->rocm, &install, &absent)) {
        note_install(arena, &install, &contents->environment);
        note_device_libraries(&install, record);
        if (!note_runtime(manifest, &install, error))
            return false;
    }
    keep_tensile_folders(arena, manifest, system, &contents->environment);
    system_note(system, "/tmp");
    contents->paths = system->footprint->paths;
    return true;
}
