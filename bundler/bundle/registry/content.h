/* The manifests and blobs of a repository. Bytes that have not the digest by which they were asked
 * for are STATUS_UNTRUSTED. What is returned lives as long as the registry. */
#pragma once

#include "bundle/registry/client.h"
#include "bundle/registry/oci.h"

/* `name` is a tag or a digest. The answer may be an index. */
MUST_CHECK bool registry_get_manifest(Registry *registry, const char *name, Bytes *manifest,
                                      Error *error);
/* A small blob, such as a configuration. */
MUST_CHECK bool registry_get_blob(Registry *registry, Digest digest, Bytes *blob, Error *error);
/* A blob of any size, from `download->received` on, which is where its descriptor stands. */
MUST_CHECK bool registry_download(Registry *registry, Digest digest, Download *download,
                                  Error *error);

/* `upload` holds the body. `*moved` is false if the registry had it already. */
MUST_CHECK bool registry_put_blob(Registry *registry, HttpRequest upload, Digest digest,
                                  bool *moved, Error *error);
MUST_CHECK bool registry_put_manifest(Registry *registry, const char *name, Bytes manifest,
                                      Error *error);
