#include "cli/transferring.h"

#include "bundle/registry/artifact.h"
#include "cli/trust.h"

#include <stdlib.h>

enum { RETRY_LIMIT = 20 };

const Option option_plain_http = {
    .name = "plain-http",
    .help = "speak HTTP, without TLS",
};
const Option option_ca_file = {
    .name = "ca-file",
    .value = "FILE",
    .help = "trust the certificate authorities in this PEM file (default: SSL_CERT_FILE)",
};
const Option option_retries = {
    .name = "retries",
    .value = "N",
    .help = "how often to repeat a request after 429, 5xx or a broken connection (default: 4)",
};

bool transferring_registry_options(const Invocation *invocation, RegistryOptions *options,
                                   Error *error)
{
    uint64_t retries = REGISTRY_DEFAULT_RETRIES;
    if (!option_number(invocation, &option_retries, 0, RETRY_LIMIT, &retries, error))
        return false;

    const char *const inherited = getenv("SSL_CERT_FILE");
    *options = (RegistryOptions){
        .plain_http = option_given(invocation, &option_plain_http),
        .ca_file = option_value(invocation, &option_ca_file),
        .retries = (unsigned)retries,
        .logger = invocation->logger,
    };
    if (!options->ca_file && inherited && file_is_regular(inherited))
        options->ca_file = inherited;
    return true;
}

bool transferring_options(const Invocation *invocation, const char *reference, Transfer *transfer,
                          Error *error)
{
    return registry_reference_parse(invocation->arena, reference, &transfer->reference, error) &&
           trust_from_options(invocation, OPEN_UNVERIFIED, &transfer->trust, error) &&
           transferring_registry_options(invocation, &transfer->registry, error);
}

void transferring_conclude(Invocation *invocation, const Transfer *transfer, const Receipt *receipt)
{
    Arena *const arena = invocation->arena;
    const char *const digest = oci_digest(arena, receipt->manifest);
    const char *const pinned = registry_reference_pinned(arena, &transfer->reference, digest);
    json_object_set_new(invocation->result.details, "registry",
                        json_pack("{ss so ss ss sI sb}", "reference", pinned, "tag",
                                  json_text(transfer->reference.tag), "digest", digest, "layer",
                                  oci_digest(arena, receipt->layer.digest), "size",
                                  (json_int_t)receipt->layer.size, "transferred", receipt->moved));
    say(invocation, "%s\n", pinned);
}
