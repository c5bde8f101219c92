#include "base/interrupt.h"
#include "base/quote.h"
#include "bundle/contents.h"
#include "cli/building.h"
#include "cli/checking.h"
#include "cli/commands.h"
#include "cli/trust.h"

static const Option option_rebuild = {
    .name = "rebuild",
    .help = "first recreate the unpublished fixtures, and compare their digests",
};

/* This same command with --rebuild, and with the variables that the recipes read. */
static const char *remedy_for(const Invocation *invocation, const Manifest *manifest)
{
    Arena *const arena = invocation->arena;
    Strings words = {0};
    STRINGS_ADD(arena, &words, "fixture", "verify");
    strings_add_all(arena, &words, invocation->operands);
    STRINGS_ADD(arena, &words, "--rebuild");
    arguments_add_given(invocation,
                        OPTIONS(TRUST_OPTIONS, &option_into, &option_target, &option_rocm,
                                &option_cache, &option_no_sandbox, IMAGING_OPTIONS,
                                CHECKING_OPTIONS),
                        &words);
    const Strings variables = recreation_variables(arena, (Recreation){manifest});
    for (size_t i = 0; i < variables.count; i++)
        STRINGS_ADD(arena, &words, "--allow-env", variables.items[i]);
    return quote_command(arena, words);
}

static bool run_checks(Invocation *invocation, const Bundle *bundle, const Manifest *manifest,
                       Error *error)
{
    const bool rebuilt = option_given(invocation, &option_rebuild);
    CheckingRequest request = {
        .manifest = manifest,
        .root = bundle->tree,
        .missing = bundle_absent_fixtures(invocation->arena, bundle, manifest),
        .remedy = rebuilt ? NULL : remedy_for(invocation, manifest),
    };
    return checking_select(invocation, &request, error) &&
           checking_run(invocation, &request, error);
}

static bool run(Invocation *invocation, Error *error)
{
    const bool rebuilds = option_given(invocation, &option_rebuild);
    const unsigned how = rebuilds || !checking_is_off(invocation) ? OPEN_UNPACKED : 0;
    AUTO(Bundle) bundle = {0};
    const Manifest *manifest = NULL;
    if (!trust_open(invocation, invocation->operands.items[0], how, &bundle, error))
        return false;
    result_add_bundled(&invocation->result, &bundle);
    if (!trust_load_manifest(invocation, &bundle, &manifest, error) ||
        !imaging_choose(invocation, manifest, &bundle.record, error))
        return false;

    const Recreation recreation = {manifest, &bundle.record,
                                   .temporary = !option_given(invocation, &option_into)};
    if (!rebuilds || building_recreate(invocation, recreation, error))
        return run_checks(invocation, &bundle, manifest, error);

    /* The checks that need nothing unpublished still have something to say. */
    Error later = {0};
    if (!interrupt_is_pending() && !run_checks(invocation, &bundle, manifest, &later))
        result_conclude(&invocation->result, later.status);
    return false;
}

const Command command_verify = {
    .name = "verify",
    .operands = "BUNDLE [CHECK...]",
    .summary = "check a bundle's signature and digests, then rerun its checks",
    .description =
        "Verifies the signature under the keys that you name, then every digest, and only then "
        "runs the checks, in the sandbox. BUNDLE may be - for standard input. It needs no ROCm, "
        "unless --rebuild has something to compile or extract.\n\n"
        "Where this machine's install is not the recorded one, --rebuild uses the recorded image, "
        "which --pull fetches. A program that this machine cannot link runs in that image too.\n\n"
        "A check that needs an unpublished fixture is not run without --rebuild. With --device "
        "none, only the signature and the digests are checked, and nothing is unpacked.",
    .example = "fixture verify sgemm.tar.zst --key ci.pub\n"
               "fixture verify sgemm.tar.zst --key ci.pub --rebuild --pull --into sgemm",
    .options = OPTIONS(TRUST_OPTIONS, &option_rebuild, &option_into, &option_target,
                       CHECKING_OPTIONS, BUILDING_OPTIONS, &option_junit, &option_summary),
    .run = run,
};
