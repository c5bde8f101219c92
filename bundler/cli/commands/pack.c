#include "bundle/pack.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/building.h"
#include "cli/commands.h"
#include "cli/trust.h"
#include "sandbox/sandbox.h"

static const Option option_signing_key = {
    .name = "key",
    .value = "KEY",
    .help = "sign with this private key, a file or env:NAME",
    .required = true,
};

static bool check_key_is_hidden(Arena *arena, const Manifest *manifest, const char *key,
                                Error *error)
{
    const char *file = NULL;
    if (!file_is_regular(key))
        return true;
    if (!path_resolve(arena, key, &file, error))
        return false;
    if (sandbox_shows(file))
        return FAIL(error, STATUS_INVALID,
                    "the signing key %s is in a system folder, which compilers can read; move it",
                    file);
    return pack_check_apart(manifest, key, "the signing key", error);
}

static bool run(Invocation *invocation, Error *error)
{
    const char *const key_source = option_value(invocation, &option_signing_key);
    const char *const output = option_value(invocation, &option_bundle_output);
    const Manifest *manifest = NULL;
    BuildOptions options = {0};
    AUTO(SigningKey) key = {0};
    /* The key comes first, so that its variable is gone before a manifest can name it. */
    if (!signing_key_load(key_source, &key, error) || !output_check_replaceable(output, error) ||
        !building_options(invocation, &options, error) ||
        !building_load(invocation, invocation->operands.items[0], &manifest, error) ||
        !check_key_is_hidden(invocation->arena, manifest, key_source, error))
        return false;

    Record record = {0};
    AUTO(Bundle) bundle = {0};
    const PackRequest request = {manifest, &record,      &key,
                                 output,   options.jobs, invocation->reporter};
    if (!building_build(invocation, manifest, manifest->build_order, &record, error) ||
        !pack_check_apart(manifest, output, "the bundle to write", error) ||
        !bundle_pack(&request, &bundle, error))
        return false;
    result_set_bundle_file(invocation, &bundle, output);
    return true;
}

const Command command_pack = {
    .name = "pack",
    .operands = "MANIFEST",
    .summary = "build, and write a signed bundle",
    .description =
        "Builds what is stale, then writes one file with the manifest, its sources and data, the "
        "published fixtures and a signed index. The same inputs and key give the same bytes. No "
        "check is run.\n\n"
        "An encrypted key takes its passphrase from " PASSPHRASE_VARIABLE ", or else from the "
        "terminal. fixture-bundle(5) describes the format.",
    .example = "fixture pack manifests/sgemm.yaml --key ci.key -o sgemm.tar.zst\n"
               "fixture pack manifests/sgemm.yaml --key env:SIGNING_KEY -o sgemm.tar.zst",
    .options = OPTIONS(&option_signing_key, &option_bundle_output, &option_target, &option_locked,
                       BUILDING_OPTIONS),
    .run = run,
};
