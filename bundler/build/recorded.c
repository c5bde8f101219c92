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
    return toolchain_identify(session->toolchain, &identity, &ignored) &&
           string_equal(identity->location, recorded->location) &&
           string_equal(identity->hip_version, recorded->hip_version) &&
           identity->programs.count == recorded->programs.count &&
           has_files(session->toolchain, recorded->programs);
}

static bool has_source(BuildSession *session, const Fixture *fixture, const RecordFixture *recorded)
{
    Job job = {.session = session, .fixture = fixture};
    Error ignored;
    return job_plan(&job, &ignored) &&
           (recorded->outside.count == 0 ||
            digest_equal(job.source.content.digest, recorded->outside.items[0].content.digest));
}

bool install_is_recorded(const Manifest *manifest, const BuildOptions *options,
                         const BuildRequest *request)
{
    AUTO(Arena) arena = {0};
    BuildOptions quiet = *options;
    BuildRequest asked = {.mode = BUILD_STALE, .expected = request->expected};
    quiet.logger = NULL;
    for (size_t i = 0; i < request->fixtures.count; i++) {
        const Fixture *const fixture = request->fixtures.items[i];
        if (fixture_uses_install(fixture) && record_find(request->expected, fixture->name))
            LIST_ADD(&arena, &asked.fixtures, fixture);
    }
    if (asked.fixtures.count == 0)
        return true;

    AUTO(BuildSession) session = {&arena, manifest, &quiet, &asked};
    Error ignored;
    bool same = build_session_open(&session, &ignored) &&
                (!fixtures_need_compiler(asked.fixtures) || has_compiler(&session));
    for (size_t i = 0; same && i < asked.fixtures.count; i++) {
        const Fixture *const fixture = asked.fixtures.items[i];
        const RecordFixture *const recorded = record_find(request->expected, fixture->name);
        same = fixture_is_compiled(fixture)
                   ? has_files(session.toolchain, record_used(&arena, recorded))
                   : has_source(&session, fixture, recorded);
    }
    return same;
}
