/* What an image's documents say, in OCI's media types or Docker's. A document that is malformed is
 * STATUS_UNTRUSTED, and an image for another machine STATUS_UNABLE. */
#pragma once

#include "bundle/registry/oci.h"

enum { IMAGE_DOCUMENT_LIMIT = 4 * 1024 * 1024 };

typedef struct {
    Digest diff_id;   /* of its tar */
    Content blob;     /* as it is stored, compressed or not; an archive does not say */
    const char *file; /* NULL while it is in a registry */
} ImageLayer;

/* It lives in an arena. */
typedef struct {
    Digest digest; /* by which it was named: its index's or its manifest's, else its id */
    Digest id;     /* its configuration's, which is the same wherever it came from */
    Strings environment;
    LIST(ImageLayer) layers; /* the lowest first */
} ImageDescription;

/* Gives a manifest or a configuration, and has checked its digest. */
typedef struct {
    bool (*get)(void *context, Digest digest, bool is_manifest, Bytes *document, Error *error);
    void *context;
} Documents;

/* This machine's, in OCI's spelling: "amd64". */
const char *image_architecture(void);

MUST_CHECK bool image_document_parse(Bytes document, const char *name, Json *json, Error *error);
/* The manifest for this machine, out of an index's array of them. */
MUST_CHECK bool image_choose_platform(const json_t *manifests, Digest *chosen, Error *error);

/* Fills in all but the digest and the layers' blobs and files. */
MUST_CHECK bool image_read_configuration(Arena *arena, Bytes configuration,
                                         ImageDescription *description, Error *error);
/* Fills in all but the layers' files, from a manifest or an index. */
MUST_CHECK bool image_describe(Arena *arena, Bytes top, Documents documents,
                               ImageDescription *description, Error *error);
