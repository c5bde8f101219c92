#include "base/text.h"
#include "bundle/registry/artifact.h"
#include "bundle/registry/transfer.h"

#include <string.h>

/* `upload` has the body. A session whose PUT broke off may hold part of it, so each try opens a new
 * one. */
static bool upload_blob(Registry *registry, HttpRequest upload, const char *digest, Error *error)
{
    Arena *const arena = &registry->arena;
    const HttpRequest start = {"POST", registry_url(registry, "blobs", "uploads/")};
    HttpResponse response;
    unsigned retried = 0;
    upload.method = "PUT";
    LIST_ADD(arena, &upload.headers, "Content-Type: application/octet-stream");
    do {
        if (!registry_send(registry, start, &response, error))
            return false;
        if (!response.location)
            return FAIL(error, STATUS_UNABLE, "%s gave no place to upload to; is it a registry?",
                        registry->host);
        upload.url = arena_printf(arena, "%s%cdigest=%s", response.location,
                                  strchr(response.location, '?') ? '&' : '?', digest);
        if (registry_try(registry, upload, &response, error))
            return true;
    } while (registry_back_off(registry, &response, &retried, error));
    return false;
}

static bool put_blob(Registry *registry, HttpRequest upload, Digest digest, bool *moved,
                     Error *error)
{
    const char *const name = oci_digest(&registry->arena, digest);
    HttpResponse response;
    *moved = !registry_send(registry, (HttpRequest){"HEAD", registry_url(registry, "blobs", name)},
                            &response, error);
    /* An answer to HEAD has no words, so other refusals are left for the upload to explain. */
    const bool answered = response.status >= 400 && !response.transient;
    return !*moved || (answered && upload_blob(registry, upload, name, error));
}

static bool put_manifest(Registry *registry, const char *name, Bytes manifest, Error *error)
{
    HttpRequest request = {"PUT", registry_url(registry, "manifests", name), .body = manifest};
    HttpResponse response;
    LIST_ADD(&registry->arena, &request.headers, "Content-Type: " OCI_MANIFEST_TYPE);
    return registry_send(registry, request, &response, error);
}

bool bundle_push(const Transfer *transfer, Bundle *bundle, Receipt *receipt, Error *error)
{
    const RegistryReference *const reference = &transfer->reference;
    const BundleOptions options = {.trust = transfer->trust,
                                   .reporter = transfer->registry.reporter};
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
           put_blob(&registry, layer, receipt->layer.digest, &receipt->moved, error) &&
           put_blob(&registry, config, digest_of(config.body), &moved_config, error) &&
           put_manifest(&registry, reference->tag ? reference->tag : digest, manifest, error);
}
