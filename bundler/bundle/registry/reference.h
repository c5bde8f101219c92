/* Where something is in a registry: HOST[:PORT]/REPOSITORY[:TAG][@DIGEST]. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char *host; /* in lower case, with its port if it has one */
    const char *repository;
    const char *tag;    /* "latest" if neither was given; NULL if only a digest was */
    const char *digest; /* "sha256:...", or NULL */
} RegistryReference;

/* The host is never guessed. "oci://" or "docker://" may come first. */
MUST_CHECK bool registry_reference_parse(Arena *arena, const char *text,
                                         RegistryReference *reference, Error *error);
/* The same place, named by a digest that cannot be moved. */
const char *registry_reference_pinned(Arena *arena, const RegistryReference *reference,
                                      const char *digest);
