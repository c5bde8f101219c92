#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/transferring.h"
#include "cli/trust.h"

static bool run(Invocation *invocation, Error *error)
{
    AUTO(Bundle) bundle = {0};
    Transfer transfer = {.file = option_value(invocation, &option_bundle_output)};
    Receipt receipt = {0};
    if (!output_claim(invocation, &transfer.file, "the bundle to write", FILE_ORDINARY, error) ||
        !transferring_options(invocation, invocation->operands.items[0], &transfer, error) ||
        !bundle_pull(&transfer, &bundle, &receipt, error))
        return false;
    result_set_written_bundle(&invocation->result, &bundle,
                              option_value(invocation, &option_bundle_output));
    transferring_conclude(invocation, &transfer, &receipt);
    return true;
}

const Command command_pull = {
    .name = "pull",
    .operands = "REF",
    .summary = "fetch a bundle from an OCI registry, and verify it",
    .description = "Downloads a bundle, and gives the file its name only once the signature and "
                   "every digest hold. No check is run. A tag can be moved to another bundle of "
                   "the same signer, which --name, --id or a digest in REF rules out."
                   "\n\n" TRANSFERRING_DESCRIPTION,
    .example = "fixture pull registry.example.com/team/sgemm:v1 --key ci.pub -o sgemm.tar.zst",
    .options = OPTIONS(TRUST_OPTIONS, &option_bundle_output, TRANSFERRING_OPTIONS),
    .run = run,
};
