#include "cli/commands.h"
#include "cli/transferring.h"
#include "cli/trust.h"

static bool run(Invocation *invocation, Error *error)
{
    AUTO(Bundle) bundle = {0};
    Transfer transfer = {.file = invocation->operands.items[0]};
    Receipt receipt = {0};
    if (!transferring_options(invocation, invocation->operands.items[1], &transfer, error) ||
        !bundle_push(&transfer, &bundle, &receipt, error))
        return false;
    if (!receipt.moved)
        log_line(invocation->logger, LOG_NOTE, "the registry had the bundle's bytes already");
    result_set_bundle(&invocation->result, &bundle);
    transferring_conclude(invocation, &transfer, &receipt);
    return true;
}

const Command command_push = {
    .name = "push",
    .operands = "FILE REF",
    .summary = "publish a bundle to an OCI registry",
    .description = "Uploads the bundle as an artifact of one layer, and prints its reference by "
                   "digest. The same bundle always gets the same digest. A file that is not an "
                   "intact bundle is refused, and with --key so is one that is not authentic."
                   "\n\n" TRANSFERRING_DESCRIPTION,
    .example = "fixture push sgemm.tar.zst registry.example.com/team/sgemm:v1",
    .options = OPTIONS(TRUST_OPTIONS_IF_ANY, TRANSFERRING_OPTIONS),
    .shows_own_result = true,
    .run = run,
};
