/* How a manifest, a record or a command line names a toolchain's image. */
#pragma once

#include "base/reference.h"

typedef enum {
    IMAGE_NONE,     /* none: this machine's own install */
    IMAGE_REGISTRY, /* a registry's reference */
    IMAGE_LAYOUT,   /* oci:DIR[:TAG] */
    IMAGE_ARCHIVE,  /* docker-archive:FILE[:REPOSITORY:TAG] */
    IMAGE_ROOTFS,   /* rootfs:DIR */
    IMAGE_DIGEST,   /* sha256:DIGITS, wherever it came from */
} ImageKind;

/* `{0}` is none. */
typedef struct {
    ImageKind kind;
    const char *text;            /* as it was written */
    RegistryReference reference; /* of the other kinds, at most the tag or the digest */
    const char *path;            /* of a layout, an archive or a root */
} ImageName;

/* Any fault is STATUS_INVALID. It touches no file. */
MUST_CHECK bool image_name_parse(Arena *arena, const char *text, ImageName *name, Error *error);

/* The "sha256:..." in a reference by digest, or in a digest alone. NULL gives NULL. */
const char *image_digest_of(const char *reference);
