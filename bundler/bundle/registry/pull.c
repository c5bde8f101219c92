#include "base/draft.h"
#include "bundle/registry/artifact.h"
#include "bundle/registry/content.h"
#include "bundle/registry/transfer.h"

static bool find_layer(Registry *registry, const RegistryReference *reference, Receipt *receipt,
                       Error *error)
{
    const char *const name = reference->digest ? reference->digest : reference->tag;
    Bytes manifest;
    if (!registry_get_manifest(registry, name, &manifest, error))
        return false;
    receipt->manifest = digest_of(manifest);
    return artifact_find_layer(manifest, &receipt->layer, error) ||
           FAIL_WITHIN(error, "%s of %s", name, reference->repository);
}

static bool get_layer(Registry *registry, Content layer, const Draft *draft, Error *error)
{
    Download download = {draft->fd, draft->temporary, draft->path, layer.size, .label = "pulling"};
    return registry_download(registry, layer.digest, &download, error);
}

bool bundle_pull(const Transfer *transfer, Bundle *bundle, Receipt *receipt, Error *error)
{
    const RegistryReference *const reference = &transfer->reference;
    AUTO(Registry) registry = {0};
    AUTO(Draft) draft = {0};
    if (!registry_open(&registry, reference, "pull", &transfer->registry, error) ||
        !find_layer(&registry, reference, receipt, error) ||
        !draft_open(&draft, transfer->file, MODE_OUTPUT, error) ||
        !get_layer(&registry, receipt->layer, &draft, error))
        return false;

    receipt->moved = true;
    const BundleOptions options = {
        .trust = transfer->trust,
        .label = registry_reference_pinned(&registry.arena, reference,
                                           oci_digest(&registry.arena, receipt->manifest)),
        .logger = transfer->registry.logger,
    };
    return bundle_read(draft.temporary, &options, bundle, error) && draft_commit(&draft, error);
}
