/* What the commands that read a bundle share: their options, and opening it under those. */
#pragma once

#include "bundle/bundle.h"
#include "cli/command.h"
#include "manifest/manifest.h"

/* --key PUB, which may repeat. List the second where a command also works with no key, or on
 * other things than bundles. The functions below read whichever is listed. */
extern const Option option_public_key;
extern const Option option_public_key_if_any;
extern const Option option_name;
extern const Option option_id;
extern const Option option_into;
extern const Option option_bundle_output;

/* For OPTIONS(...). */
#define TRUST_OPTIONS &option_public_key, &option_name, &option_id
#define TRUST_OPTIONS_IF_ANY &option_public_key_if_any, &option_name, &option_id

/* To be combined with `|`. */
enum {
    OPEN_UNPACKED = 1,   /* `bundle->tree` is wanted; with --into it is there in any case */
    OPEN_UNVERIFIED = 2, /* with no --key, read it unverified; otherwise that is wrong usage */
};

/* Loads the keys, and reads --name and --id. */
MUST_CHECK bool trust_from_options(const Invocation *invocation, unsigned how, Trust *trust,
                                   Error *error);

/* bundle_read under the options that were given. It leaves the result alone. */
MUST_CHECK bool trust_read(const Invocation *invocation, const char *path, unsigned how,
                           Bundle *bundle, Error *error);
/* trust_read, then result_set_bundle. */
MUST_CHECK bool trust_open(Invocation *invocation, const char *path, unsigned how, Bundle *bundle,
                           Error *error);

/* bundle_load_manifest under --allow-env and --target. */
MUST_CHECK bool trust_load_manifest(const Invocation *invocation, const Bundle *bundle,
                                    const Manifest **manifest, Error *error);

/* Appends those of the options that were given, with their values. */
void arguments_add_given(const Invocation *invocation, const Option *const *options,
                         Strings *words);
/* The options that chose the bundle (--key, --name, --id), as words for a suggested command. */
Strings trust_arguments(const Invocation *invocation);
