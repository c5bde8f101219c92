#include "build/session.h"

#include "base/path.h"
#include "base/text.h"
#include "build/stale_drafts.h"
#include "rocm/lookups.h"
#include "rocm/requirement.h"

void BuildSession_cleanup(BuildSession *session)
{
    if (session->identifying)
        pthread_join(session->identifier, NULL);
    session->identifying = false;
    Toolchain_cleanup(&session->toolchain);
    Memo_cleanup(&session->memo);
}

bool fixture_is_compiled(const Fixture *fixture)
{
    return fixture->kind == FIXTURE_PROGRAM || fixture->kind == FIXTURE_KERNEL;
}

bool fixture_is_command(const Fixture *fixture)
{
    return fixture->kind == FIXTURE_COMMAND;
}

bool fixture_uses_install(const Fixture *fixture)
{
    return fixture_is_staged(fixture) || fixture->kind == FIXTURE_TENSILE ||
           fixture->copy.source.base == SOURCE_ROCM;
}

bool fixtures_any(Fixtures fixtures, bool (*holds)(const Fixture *))
{
    for (size_t i = 0; i < fixtures.count; i++)
        if (holds(fixtures.items[i]))
            return true;
    return false;
}

/* Taking a Tensile object out of a manifest that also has programs needs no compiler. */
static bool needs_compiler(const BuildSession *session)
{
    const Manifest *const manifest = session->manifest;
    const Fixtures requested = session->request->fixtures;
    const bool demanding = manifest->toolchain.clang || manifest->toolchain.assembles.count > 0;
    return fixtures_any(requested, fixture_is_compiled) ||
           (demanding && (fixtures_any(requested, fixture_is_staged) ||
                          !fixtures_any(manifest->fixtures, fixture_is_staged)));
}

static bool open_toolchain(BuildSession *session, Error *error)
{
    const ToolchainOptions options = {
        .install = &session->install,
        .memo = session->memo,
        .isolated = session->options->isolated,
        .for_commands = !needs_compiler(session),
    };
    Toolchain_cleanup(&session->toolchain);
    return toolchain_open(options, &session->toolchain, error);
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
static bool open_at_recorded_location(BuildSession *session)
{
    const Record *const expected = session->request->expected;
    const char *const location = expected ? expected->toolchain.location : NULL;
    const char *const mount = session->manifest->mount;
    const Install found = session->install;
    if (!location || !found.hipcc || string_equal(location, found.location) ||
        !session->options->isolated || path_is_within(location, mount) ||
        path_is_within(mount, location))
        return false;

    Error ignored;
    if (!install_show_at(&session->install, location) || !open_toolchain(session, &ignored) ||
        !identify(session->toolchain)) {
        session->install = found;
        return false;
    }
    log_line(session->options->logger, LOG_NOTE,
             "showing the toolchain in %s at %s, where it was recorded", found.root, location);
    return true;
}

static bool meet_demands(const BuildSession *session, Error *error)
{
    const ToolchainDemands *const demands = &session->manifest->toolchain;
    if (demands->clang && !toolchain_require_clang(session->toolchain, demands->clang, error))
        return FAIL_WITHIN_AT(error, demands->clang_position);
    const Strings targets = session->manifest->targets;
    for (size_t i = 0; i < demands->assembles.count; i++) {
        const AssemblerProbe *const probe = &demands->assembles.items[i];
        for (size_t j = 0; j < targets.count; j++)
            if (!toolchain_require_instruction(session->toolchain, targets.items[j],
                                               probe->instruction, probe->flags, error))
                return FAIL_WITHIN_AT(error, probe->position);
    }
    return true;
}

/* A build that was killed leaves its draft, which may be large, beside the output. */
static void sweep_output_folders(const BuildSession *session)
{
    AUTO(Arena) arena = {0};
    const Fixtures fixtures = session->request->fixtures;
    Strings folders = {0};
    for (size_t i = 0; i < fixtures.count; i++)
        LIST_ADD(&arena, &folders, path_parent(&arena, fixtures.items[i]->path));
    strings_sort_unique(&folders);
    for (size_t i = 0; i < folders.count; i++)
        stale_drafts_remove(path_join(&arena, session->manifest->root, folders.items[i]));
}

bool build_session_open(BuildSession *session, Error *error)
{
    const BuildOptions *const options = session->options;
    const BuildMode mode = session->request->mode;
    session->cache = options->isolated && mode != BUILD_FRESH ? options->cache : NULL;
    session->memo = memo_open(mode == BUILD_STALE ? session->cache : NULL);
    pthread_mutex_init(&session->sought_lock, NULL);
    const Fixtures all = session->manifest->fixtures;
    for (size_t i = 0; i < all.count; i++)
        map_add(session->arena, &session->outputs, all.items[i]->path,
                (void *)(uintptr_t)all.items[i]);
    sweep_output_folders(session);

    const bool compiles = needs_compiler(session);
    if (!compiles && !fixtures_any(session->request->fixtures, fixture_is_staged))
        return true;
    if (!(compiles ? install_find_in : install_find_if_any)(
            session->arena, &options->system, options->rocm, &session->install, error) ||
        !(open_at_recorded_location(session) || open_toolchain(session, error)) ||
        !meet_demands(session, error))
        return false;

    /* Hashing LLVM takes as long as a compile, so the first jobs do not wait for it. */
    session->identifying =
        compiles && options->jobs > 1 &&
        pthread_create(&session->identifier, NULL, identify, session->toolchain) == 0;
    return true;
}

const char *build_session_first_file(BuildSession *session, Strings names, bool existing)
{
    const char *first = NULL;
    pthread_mutex_lock(&session->sought_lock);
    for (size_t i = 0; !first && i < names.count; i++) {
        const bool *exists = map_get(&session->sought, names.items[i]);
        if (!exists) {
            bool *const found = ARENA_NEW(session->arena, bool, 1);
            *found = toolchain_has_file(session->toolchain, names.items[i]);
            map_add(session->arena, &session->sought, arena_string(session->arena, names.items[i]),
                    found);
            exists = found;
        }
        if (*exists == existing)
            first = names.items[i];
    }
    pthread_mutex_unlock(&session->sought_lock);
    return first;
}

Record build_session_record(const BuildSession *session)
{
    const Manifest *const manifest = session->manifest;
    return (Record){
        .name = manifest->name,
        .manifest = manifest->path,
        .mount = manifest->mount,
        .target = manifest->target,
        .retargeted = manifest->options.target != NULL,
        .isolated = session->options->isolated,
    };
}
