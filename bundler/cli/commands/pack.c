#include "bundle/pack.h"
#include "build/key_exposure.h"
#include "cli/building.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/trust.h"

static const Option option_signing_key = {
    .name = "key",
    .value = "KEY",
    .help = "sign with this private key, a file or env:NAME",
    .required = true,
};

static const Option option_source = {
    .name = "source",
    .value = "URL@COMMIT",
    .help = "name the checkout that was built in the signed provenance",
};

/* The writer finds the key in a member, but not once a compiler has disguised it. */
static bool check_key_is_hidden(const Invocation *invocation, const Manifest *manifest,
                                const char *key, Error *error)
{
    const ImageName image = invocation->image ? invocation->image->request.name : (ImageName){0};
    return !file_is_regular(key) ||
           (key_check_unexposed(invocation->arena, key, manifest,
                                option_value(invocation, &option_rocm), image, error) &&
            manifest_check_apart(invocation, manifest, (NamedFile){key, "the signing key"}, error));
}

static bool run(Invocation *invocation, Error *error)
{
    const char *const key_source = option_value(invocation, &option_signing_key);
    const char *const output = option_value(invocation, &option_bundle_output);
    const char *const source = option_value(invocation, &option_source);
    const char *file = output;
    const Manifest *manifest = NULL;
    BuildOptions options = {0};
    AUTO(SigningKey) key = {0};
    /* The key comes first, so that its variable is gone before a manifest can name it. */
    if (!signing_key_load(key_source, &key, error) ||
        !output_claim(invocation, &file, "the bundle to write", FILE_ORDINARY, error) ||
        (source && !pack_check_source(source, error)) ||
        !building_options(invocation, &options, error) ||
        !building_load(invocation, invocation->operands.items[0], &manifest, error) ||
        !imaging_choose(invocation, manifest, NULL, error) ||
        !check_key_is_hidden(invocation, manifest, key_source, error))
        return false;

    Record record = {0};
    AUTO(Bundle) bundle = {0};
    const PackRequest request = {manifest,           &record, &key, file, options.jobs,
                                 invocation->logger, source};
    if (!building_build(invocation, manifest, manifest->build_order, &record, error) ||
        !bundle_pack(&request, &bundle, error))
        return false;
    result_set_written_bundle(&invocation->result, &bundle, output);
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
    .options = OPTIONS(&option_signing_key, &option_bundle_output, &option_source, &option_target,
                       &option_locked, BUILDING_OPTIONS),
    .run = run,
};
