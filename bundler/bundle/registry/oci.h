/* How OCI's documents point at content. */
#pragma once

#include "base/digest.h"
#include "base/json.h"

#define OCI_MANIFEST_TYPE "application/vnd.oci.image.manifest.v1+json"
#define OCI_INDEX_TYPE "application/vnd.oci.image.index.v1+json"

/* "sha256:" and the digits. */
const char *oci_digest(Arena *arena, Digest digest);
/* `text` may be NULL. */
MUST_CHECK bool oci_digest_parse(const char *text, Digest *digest);

/* A new object. */
json_t *oci_descriptor(Arena *arena, const char *type, Content content);
MUST_CHECK bool oci_descriptor_parse(const json_t *descriptor, Content *content);
