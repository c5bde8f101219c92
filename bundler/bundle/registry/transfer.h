/* A bundle as an OCI artifact: a manifest whose one layer is the bundle's bytes. */
#pragma once

#include "bundle/bundle.h"
#include "bundle/registry/client.h"

typedef struct {
    const char *file;
    RegistryReference reference;
    Trust trust;
    RegistryOptions registry;
} Transfer;

typedef struct {
    Digest manifest;
    Content layer;
    bool moved; /* false if the registry had the layer already */
} Receipt;

/* Reads the file as bundle_read does, and only then contacts the registry. The same bytes always
 * give the same manifest. */
MUST_CHECK bool bundle_push(const Transfer *transfer, Bundle *bundle, Receipt *receipt,
                            Error *error);
/* The file gets its name only once it has the registry's digest and bundle_read accepts it. */
MUST_CHECK bool bundle_pull(const Transfer *transfer, Bundle *bundle, Receipt *receipt,
                            Error *error);
