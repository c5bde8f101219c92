/* Where something is in a registry: [HOST[:PORT]/]REPOSITORY[:TAG][@DIGEST]. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#define DOCKER_HUB "docker.io"

typedef struct {
    const char *host; /* in lower case, with its port if it has one */
    const char *repository;
    const char *tag;    /* "latest" if neither was given; NULL if only a digest was */
    const char *digest; /* "sha256:...", or NULL */
} RegistryReference;

/* Reads it as Docker does: without a host it is DOCKER_HUB's, where a repository of one word lies
 * under library/. "oci://" or "docker://" may come first. */
MUST_CHECK bool registry_reference_parse(Arena *arena, const char *text,
                                         RegistryReference *reference, Error *error);
/* The same place, named by a digest that cannot be moved. */
const char *registry_reference_pinned(Arena *arena, const RegistryReference *reference,
                                      const char *digest);

/* The host that serves a registry's API. Only Docker Hub's is not the one in its references. */
const char *registry_api_host(const char *host);
