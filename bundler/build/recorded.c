#include "build/recorded.h"

#include "base/text.h"
#include "build/job.h"

static bool has_files(Toolchain toolchain, ToolFiles files)
{
    for (size_t i = 0; i < files.count; i++) {
        Content here;
        if (!toolchain_file_content(toolchain, files.items[i].name, &here) ||
            !digest_equal(here.digest, files.items[i].content.digest))
            return false;
    }
    return true;
}

static bool has_compiler(const BuildSession *session)
{
    const RecordToolchain *const recorded = &session->request->expected->toolchain;
    const ToolchainIdentity *identity = NULL;
    Error ignored;
    return session->install.hipcc && toolchain_identify(session->toolchain, &identity, &ignored) &&
           string_equal(identity->location, recorded->location) &&
           string_equal(identity->hip_version, recorded->hip_version) &&
           identity->programs.count == recorded->programs.count &&
           has_files(session->toolchain, recorded->programs);
}

static bool has_outside(BuildSession *session, const Fixture *fixture, RecordFiles recorded)
{
    Job job = {.session = session, .fixture = fixture};
    Error ignored;
    bool same = job_plan(&job, &ignored) && job.made->outside.count == recorded.count;
    for (size_t i = 0; same && i < recorded.count; i++)
        same = digest_equal(job.made->outside.items[i].content.digest,
                            recorded.items[i].content.digest);
    return same;
}

bool install_is_recorded(const Manifest *manifest, const BuildOptions *options,
                         const BuildRequest *request)
{
    AUTO(Arena) arena = {0};
    BuildOptions quiet = *options;
    BuildRequest asked = {.mode = BUILD_STALE, .expected = request->expected};
    bool compiled = false;
    quiet.logger = NULL;
    for (size_t i = 0; i < request->fixtures.count; i++) {
        const Fixture *const fixture = request->fixtures.items[i];
        const RecordFixture *const recorded = record_find(request->expected, fixture->name);
        if (!fixture_uses_install(fixture) || !recorded)
            continue;
        LIST_ADD(&arena, &asked.fixtures, fixture);
        compiled |= recorded->compiled;
    }
    if (asked.fixtures.count == 0)
        return true;

    AUTO(BuildSession) session = {&arena, manifest, &quiet, &asked};
    Error ignored;
    bool same = build_session_open(&session, &ignored) && (!compiled || has_compiler(&session));
    for (size_t i = 0; same && i < asked.fixtures.count; i++) {
        const Fixture *const fixture = asked.fixtures.items[i];
        const RecordFixture *const recorded = record_find(request->expected, fixture->name);
        same =
            (!recorded->compiled || has_files(session.toolchain, record_used(&arena, recorded))) &&
            (fixture_is_compiled(fixture) || has_outside(&session, fixture, recorded->outside));
    }
    return same;
}
