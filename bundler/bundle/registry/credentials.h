/* Who we are to a registry. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#define USERNAME_VARIABLE "FIXTURE_REGISTRY_USERNAME"
#define PASSWORD_VARIABLE "FIXTURE_REGISTRY_PASSWORD"
#define TOKEN_VARIABLE "FIXTURE_REGISTRY_TOKEN"

/* At most one of the three is set. */
typedef struct {
    const char *basic;         /* "user:password", in base64 */
    const char *access_token;  /* sent as it is */
    const char *refresh_token; /* exchanged for one at the token service */
    const char *origin;        /* where they were found, for messages; NULL if there are none */
} Credentials;

/* Looks in the environment, then in Docker's config.json and the helper that it names. Having none
 * is no failure. */
MUST_CHECK bool credentials_find(Arena *arena, const char *host, Credentials *credentials,
                                 Error *error);
