/* A toolchain's image, as a system that commands can run in. It is fetched and unpacked only when
 * something first needs it, and then once for all that share the cache. */
#pragma once

#include "bundle/registry/client.h"
#include "image/store.h"
#include "manifest/image_name.h"
#include "sandbox/system.h"

typedef struct {
    ImageName name;           /* any kind but IMAGE_NONE */
    bool entered;             /* we run in it already, so its files are this machine's */
    const char *cache;        /* the cache's folder, or NULL */
    bool pull;                /* a registry may be asked */
    const char *pull_command; /* the command line that would allow that; may be NULL */
    RegistryOptions registry; /* its logger serves for all */
} ImageRequest;

/* Set `request` and initialize `lock`, and zero the rest. Any thread may use it. */
typedef struct ToolchainImage {
    ImageRequest request;
    pthread_mutex_t lock;
    bool tried;
    Error failure;
    Arena arena;
    ImageSlot slot;

    /* Once it is open: */
    System system;
    /* What a record holds: REPOSITORY@DIGEST, a local image's digest alone, or NULL for a rootfs.
     */
    const char *reference;
} ToolchainImage;
void ToolchainImage_cleanup(ToolchainImage *image);

/* The first call does the work, and later ones repeat its answer. An image that the cache lacks and
 * that may not be pulled is STATUS_UNABLE, and one that is not intact STATUS_UNTRUSTED. */
MUST_CHECK bool image_open(ToolchainImage *image, Error *error);
