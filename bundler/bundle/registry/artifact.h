/* The OCI manifest that presents a bundle. */
#pragma once

#include "bundle/registry/oci.h"

/* The blob that stands in where an image would have its configuration. */
#define OCI_EMPTY_CONFIG "{}"

/* It depends on nothing but its arguments: no time, file name or version of this program. */
Bytes artifact_format(Arena *arena, const char *name, const char *id, Content layer);
/* Finds the bundle's layer, also where another tool pushed it. Fails with STATUS_UNTRUSTED. */
MUST_CHECK bool artifact_find_layer(Bytes manifest, Content *layer, Error *error);
