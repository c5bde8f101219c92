#include "base/text.h"
#include "bundle/registry/artifact.h"
#include "bundle/registry/content.h"
#include "bundle/registry/transfer.h"

bool bundle_push(const Transfer *transfer, Bundle *bundle, Receipt *receipt, Error *error)
{
    const RegistryReference *const reference = &transfer->reference;
    const BundleOptions options = {.trust = transfer->trust, .logger = transfer->registry.logger};
    AUTO(Fd) file = -1;
    if (string_equal(transfer->file, "-"))
        return FAIL(error, STATUS_INVALID,
                    "push needs a file, since a registry takes the digest before the bytes");
    if (!file_open(transfer->file, &file, NULL, error) ||
        !bundle_read(transfer->file, &options, bundle, error) ||
        !file_digest(transfer->file, &receipt->layer, error))
        return false;

    const Bytes manifest =
        artifact_format(&bundle->arena, bundle->name, bundle->id, receipt->layer);
    receipt->manifest = digest_of(manifest);
    const char *const digest = oci_digest(&bundle->arena, receipt->manifest);
    if (reference->digest && !string_equal(reference->digest, digest))
        return FAIL(error, STATUS_INVALID, "%s would get the digest %s, not %s", transfer->file,
                    digest, reference->digest);

    AUTO(Registry) registry = {0};
    const HttpRequest layer = {.body.size = receipt->layer.size, .upload = &file};
    const HttpRequest config = {.body = bytes_of_string(OCI_EMPTY_CONFIG)};
    bool moved_config = false;
    return registry_open(&registry, reference, "pull,push", &transfer->registry, error) &&
           registry_put_blob(&registry, layer, receipt->layer.digest, &receipt->moved, error) &&
           registry_put_blob(&registry, config, digest_of(config.body), &moved_config, error) &&
           registry_put_manifest(&registry, reference->tag ? reference->tag : digest, manifest,
                                 error);
}
