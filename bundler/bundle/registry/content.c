#include "bundle/registry/content.h"

#include "base/text.h"

#include <string.h>

#define ACCEPTED                                                                                   \
    "Accept: " OCI_MANIFEST_TYPE ", " OCI_INDEX_TYPE ", "                                          \
    "application/vnd.docker.distribution.manifest.v2+json, "                                       \
    "application/vnd.docker.distribution.manifest.list.v2+json"

bool registry_get_manifest(Registry *registry, const char *name, Bytes *manifest, Error *error)
{
    HttpRequest request = {"GET", registry_url(registry, "manifests", name)};
    HttpResponse response;
    LIST_ADD(&registry->arena, &request.headers, ACCEPTED);
    if (!registry_send(registry, request, &response, error))
        return response.status == 404 &&
               FAIL_WITHIN(error, "there is no %s in %s", name, registry->repository);

    *manifest = response.body;
    const char *const digest = oci_digest(&registry->arena, digest_of(response.body));
    return !strchr(name, ':') || string_equal(name, digest) ||
           FAIL(error, STATUS_UNTRUSTED, "%s sent a manifest with the digest %s for %s",
                registry->host, digest, name);
}

static bool check_blob(Registry *registry, Digest wanted, Digest got, Error *error)
{
    return digest_equal(got, wanted) ||
           FAIL(error, STATUS_UNTRUSTED, "%s sent other bytes than those of %s", registry->host,
                oci_digest(&registry->arena, wanted));
}

static HttpRequest blob_request(Registry *registry, Digest digest)
{
    return (HttpRequest){"GET",
                         registry_url(registry, "blobs", oci_digest(&registry->arena, digest))};
}

bool registry_get_blob(Registry *registry, Digest digest, Bytes *blob, Error *error)
{
    HttpResponse response;
    if (!registry_send(registry, blob_request(registry, digest), &response, error))
        return false;
    *blob = response.body;
    return check_blob(registry, digest, digest_of(*blob), error);
}

/* A long download may break often, so only tries that get no further are counted. */
static bool receive_rest(Registry *registry, Digest digest, Download *download, Error *error)
{
    HttpRequest request = blob_request(registry, digest);
    HttpResponse response;
    uint64_t furthest = download->received;
    unsigned retried = 0;
    request.download = download;
    while (download->received < download->size &&
           !registry_try(registry, request, &response, error)) {
        if (download->received > furthest) {
            furthest = download->received;
            retried = 0;
        }
        if (!registry_back_off(registry, &response, &retried, error))
            return false;
    }
    return true;
}

bool registry_download(Registry *registry, Digest digest, Download *download, Error *error)
{
    Content got;
    return receive_rest(registry, digest, download, error) &&
           file_digest(download->path, &got, error) &&
           check_blob(registry, digest, got.digest, error);
}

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

bool registry_put_blob(Registry *registry, HttpRequest upload, Digest digest, bool *moved,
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

bool registry_put_manifest(Registry *registry, const char *name, Bytes manifest, Error *error)
{
    HttpRequest request = {"PUT", registry_url(registry, "manifests", name), .body = manifest};
    HttpResponse response;
    LIST_ADD(&registry->arena, &request.headers, "Content-Type: " OCI_MANIFEST_TYPE);
    return registry_send(registry, request, &response, error);
}
