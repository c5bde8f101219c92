/* What push and pull share: their options, and the "registry" of their result. */
#pragma once

#include "bundle/registry/transfer.h"
#include "cli/command.h"

extern const Option option_plain_http;
extern const Option option_ca_file;
extern const Option option_retries;

/* For a Command's OPTIONS(...). */
#define TRANSFERRING_OPTIONS &option_plain_http, &option_ca_file, &option_retries

/* A paragraph for both descriptions. */
#define TRANSFERRING_DESCRIPTION                                                                   \
    "REF is [HOST[:PORT]/]REPOSITORY with :TAG, @DIGEST or both; without a host it is Docker "     \
    "Hub's. Credentials come "                                                                     \
    "from " USERNAME_VARIABLE " and " PASSWORD_VARIABLE ", from " TOKEN_VARIABLE                   \
    ", or else from what `docker login` stored."

/* Reads TRANSFERRING_OPTIONS. */
MUST_CHECK bool transferring_registry_options(const Invocation *invocation,
                                              RegistryOptions *options, Error *error);
/* Fills all of the transfer but its file. */
MUST_CHECK bool transferring_options(const Invocation *invocation, const char *reference,
                                     Transfer *transfer, Error *error);
/* Sets the result's "registry", and says the reference by digest. */
void transferring_conclude(Invocation *invocation, const Transfer *transfer,
                           const Receipt *receipt);
