#include "build/workshop.h"

#include "base/path.h"
#include "base/text.h"
#include "build/debris.h"
#include "rocm/lookups.h"
#include "rocm/requirement.h"

void Workshop_cleanup(Workshop *workshop)
{
    if (workshop->identifying)
        pthread_join(workshop->identifier, NULL);
    workshop->identifying = false;
    Toolchain_cleanup(&workshop->toolchain);
    Memo_cleanup(&workshop->memo);
}

bool fixture_is_compiled(const Fixture *fixture)
{
    return fixture->kind == FIXTURE_PROGRAM || fixture->kind == FIXTURE_KERNEL;
}

bool fixture_uses_install(const Fixture *fixture)
{
    return fixture_is_compiled(fixture) || fixture->kind == FIXTURE_TENSILE ||
           fixture->copy.source.base == SOURCE_ROCM;
}

bool fixtures_need_compiler(Fixtures fixtures)
{
    for (size_t i = 0; i < fixtures.count; i++)
        if (fixture_is_compiled(fixtures.items[i]))
            return true;
    return false;
}

/* Taking a Tensile object out of a manifest that also has programs needs no compiler. */
static bool needs_toolchain(const Workshop *workshop)
{
    const Manifest *const manifest = workshop->manifest;
    const bool demanding = manifest->toolchain.clang || manifest->toolchain.assembles.count > 0;
    return fixtures_need_compiler(workshop->request->fixtures) ||
           (demanding && !fixtures_need_compiler(manifest->fixtures));
}

static bool open_toolchain(Workshop *workshop, Error *error)
{
    const ToolchainOptions options = {
        .install = &workshop->install,
        .memo = workshop->memo,
        .isolated = workshop->options->isolated,
    };
    Toolchain_cleanup(&workshop->toolchain);
    return toolchain_open(options, &workshop->toolchain, error);
}

/* A failure is kept by the toolchain, and reaches each job that asks. */
static void *identify(void *toolchain)
{
    const ToolchainIdentity *identity = NULL;
    Error ignored;
    return toolchain_identify(toolchain, &identity, &ignored) ? toolchain : NULL;
}

/* The install's path gets into the output. An install that is tied to its own path does not work
 * at another; it then stays where it is, and its place is named among the causes. */
static bool open_at_recorded_location(Workshop *workshop)
{
    const Record *const expected = workshop->request->expected;
    const char *const location = expected ? expected->toolchain.location : NULL;
    const char *const mount = workshop->manifest->mount;
    const Install found = workshop->install;
    if (!location || string_equal(location, found.location) || !workshop->options->isolated ||
        path_is_within(location, mount) || path_is_within(mount, location))
        return false;

    Error ignored;
    if (!install_show_at(&workshop->install, location) || !open_toolchain(workshop, &ignored) ||
        !identify(workshop->toolchain)) {
        workshop->install = found;
        return false;
    }
    report(workshop->options->reporter, REPORT_NOTE,
           "showing the toolchain in %s at %s, where it was recorded", found.root, location);
    return true;
}

static bool meet_demands(const Workshop *workshop, Error *error)
{
    const ToolchainDemands *const demands = &workshop->manifest->toolchain;
    if (demands->clang && !toolchain_require_clang(workshop->toolchain, demands->clang, error))
        return FAIL_WITHIN_AT(error, demands->clang_position);
    for (size_t i = 0; i < demands->assembles.count; i++) {
        const AssemblerProbe *const probe = &demands->assembles.items[i];
        if (!toolchain_require_instruction(workshop->toolchain, workshop->manifest->target,
                                           probe->instruction, probe->flags, error))
            return FAIL_WITHIN_AT(error, probe->position);
    }
    return true;
}

/* A build that was killed leaves its draft, which may be large, beside the output. */
static void sweep_output_folders(const Workshop *workshop)
{
    AUTO(Arena) arena = {0};
    const Fixtures fixtures = workshop->request->fixtures;
    Strings folders = {0};
    for (size_t i = 0; i < fixtures.count; i++)
        LIST_ADD(&arena, &folders, path_parent(&arena, fixtures.items[i]->path));
    strings_sort_unique(&folders);
    for (size_t i = 0; i < folders.count; i++)
        debris_sweep(path_join(&arena, workshop->manifest->root, folders.items[i]));
}

bool workshop_open(Workshop *workshop, Error *error)
{
    const BuildOptions *const options = workshop->options;
    const BuildMode mode = workshop->request->mode;
    workshop->cache = options->isolated && mode != BUILD_FRESH ? options->cache : NULL;
    workshop->memo = memo_open(mode == BUILD_STALE ? workshop->cache : NULL);
    pthread_mutex_init(&workshop->sought_lock, NULL);
    const Fixtures all = workshop->manifest->fixtures;
    for (size_t i = 0; i < all.count; i++)
        map_add(workshop->arena, &workshop->outputs, all.items[i]->path, NULL);
    sweep_output_folders(workshop);

    if (!needs_toolchain(workshop))
        return true;
    if (!install_find_in(workshop->arena, &options->system, options->rocm, &workshop->install,
                         error) ||
        !(open_at_recorded_location(workshop) || open_toolchain(workshop, error)) ||
        !meet_demands(workshop, error))
        return false;

    /* Hashing LLVM takes as long as a compile, so the first jobs do not wait for it. */
    workshop->identifying = options->jobs > 1 && pthread_create(&workshop->identifier, NULL,
                                                                identify, workshop->toolchain) == 0;
    return true;
}

const char *workshop_first_file(Workshop *workshop, Strings names, bool existing)
{
    const char *first = NULL;
    pthread_mutex_lock(&workshop->sought_lock);
    for (size_t i = 0; !first && i < names.count; i++) {
        const bool *exists = map_get(&workshop->sought, names.items[i]);
        if (!exists) {
            bool *const found = ARENA_NEW(workshop->arena, bool, 1);
            *found = toolchain_has_file(workshop->toolchain, names.items[i]);
            map_add(workshop->arena, &workshop->sought,
                    arena_string(workshop->arena, names.items[i]), found);
            exists = found;
        }
        if (*exists == existing)
            first = names.items[i];
    }
    pthread_mutex_unlock(&workshop->sought_lock);
    return first;
}

Record workshop_record(const Workshop *workshop)
{
    const Manifest *const manifest = workshop->manifest;
    return (Record){
        .name = manifest->name,
        .manifest = manifest->path,
        .mount = manifest->mount,
        .target = manifest->target,
        .retargeted = manifest->options.target != NULL,
        .isolated = workshop->options->isolated,
    };
}
