#include "bundle/sign.h"
#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/trust.h"

#include <sys/stat.h>

static const Option option_with = {
    .name = "with",
    .value = "KEY",
    .help = "sign with this private key, a file or env:NAME",
    .required = true,
};
static const Option option_replace = {
    .name = "replace",
    .help = "drop the signatures that the bundle had",
};
static const Option option_output = {
    .name = "output",
    .letter = 'o',
    .value = "FILE",
    .help = "write the signed bundle here, and not in the place of BUNDLE",
    .writes = true,
};

static bool check_rewritable(const char *bundle, Error *error)
{
    if (string_equal(bundle, "-"))
        return FAIL(error, STATUS_INVALID,
                    "the signed bundle is written to a file, not to standard output; name one "
                    "with -o");
    return draft_check_name(bundle, error);
}

static bool run(Invocation *invocation, Error *error)
{
    const char *const input = invocation->operands.items[0];
    const char *const output = option_value(invocation, &option_output);
    const bool in_place = !output || file_is_same(output, input);
    struct stat status;
    AUTO(SigningKey) key = {0};
    AUTO(Bundle) bundle = {0};
    SignRequest request = {
        .input = input,
        .key = &key,
        .replace = option_given(invocation, &option_replace),
        .output = in_place ? path_follow(invocation->arena, input) : output,
        .mode = in_place && stat(input, &status) == 0 ? status.st_mode & MODE_OUTPUT : MODE_OUTPUT,
        .logger = invocation->logger,
    };
    if (!(in_place ? check_rewritable(input, error)
                   : output_claim(invocation, &request.output, "the bundle to write", FILE_ORDINARY,
                                  error)) ||
        !trust_from_options(invocation, 0, &request.trust, error) ||
        !signing_key_load(option_value(invocation, &option_with), &key, error) ||
        !bundle_sign(&request, &bundle, error))
        return false;
    result_set_written_bundle(&invocation->result, &bundle, output ? output : input);
    return true;
}

const Command command_sign = {
    .name = "sign",
    .operands = "BUNDLE",
    .summary = "add a signature to a verified bundle",
    .description =
        "Verifies the bundle's signature and digests under --key, and then adds a signature by "
        "another key. The bundle keeps its id. This lets a release key stay off the build "
        "machines, and lets a key be rotated without building again. No check is run.",
    .example = "fixture sign sgemm.tar.zst --key ci.pub --with release.key\n"
               "fixture sign sgemm.tar.zst --key old.pub --with new.key --replace -o new.tar.zst",
    .options = OPTIONS(TRUST_OPTIONS, &option_with, &option_replace, &option_output),
    .run = run,
};
