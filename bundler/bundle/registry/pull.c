#include "base/draft.h"
#include "base/text.h"
#include "bundle/registry/artifact.h"
#include "bundle/registry/transfer.h"

/* Indexes are accepted so that one can be named: registries would say that there is nothing. */
#define ACCEPTED                                                                                   \
    "Accept: " OCI_MANIFEST_TYPE ", application/vnd.oci.image.index.v1+json, "                     \
    "application/vnd.docker.distribution.manifest.v2+json, "                                       \
    "application/vnd.docker.distribution.manifest.list.v2+json"

static bool get_manifest(Registry *registry, const RegistryReference *reference, Receipt *receipt,
                         Error *error)
{
    const char *const name = reference->digest ? reference->digest : reference->tag;
    HttpRequest request = {"GET", registry_url(registry, "manifests", name)};
    HttpResponse response;
    LIST_ADD(&registry->arena, &request.headers, ACCEPTED);
    if (!registry_send(registry, request, &response, error))
        return response.status == 404 &&
               FAIL_WITHIN(error, "there is no %s in %s", name, reference->repository);

    receipt->manifest = digest_of(response.body);
    const char *const digest = oci_digest(&registry->arena, receipt->manifest);
    if (reference->digest && !string_equal(reference->digest, digest))
        return FAIL(error, STATUS_UNTRUSTED, "%s sent a manifest with the digest %s for %s",
                    registry->host, digest, reference->digest);
    return artifact_find_layer(response.body, &receipt->layer, error) ||
           FAIL_WITHIN(error, "%s of %s", name, reference->repository);
}

static bool get_layer(Registry *registry, Content layer, const Draft *draft, Error *error)
{
    const char *const name = oci_digest(&registry->arena, layer.digest);
    Download download = {draft->fd, draft->path, layer.size};
    const HttpRequest request = {"GET", registry_url(registry, "blobs", name),
                                 .download = &download};
    HttpResponse response;
    Content got;
    if (!registry_send(registry, request, &response, error) ||
        !file_digest(draft->temporary, &got, error))
        return false;
    return digest_equal(got.digest, layer.digest) ||
           FAIL(error, STATUS_UNTRUSTED, "%s sent other bytes than those of %s", registry->host,
                name);
}

bool bundle_pull(const Transfer *transfer, Bundle *bundle, Receipt *receipt, Error *error)
{
    const RegistryReference *const reference = &transfer->reference;
    AUTO(Registry) registry = {0};
    AUTO(Draft) draft = {0};
    if (!registry_open(&registry, reference, "pull", &transfer->registry, error) ||
        !get_manifest(&registry, reference, receipt, error) ||
        !draft_open(&draft, transfer->file, MODE_FILE, error) ||
        !get_layer(&registry, receipt->layer, &draft, error))
        return false;

    receipt->moved = true;
    const BundleOptions options = {
        .trust = transfer->trust,
        .label = registry_reference_pinned(&registry.arena, reference,
                                           oci_digest(&registry.arena, receipt->manifest)),
        .reporter = transfer->registry.reporter,
    };
    return bundle_read(draft.temporary, &options, bundle, error) && draft_commit(&draft, error);
}
