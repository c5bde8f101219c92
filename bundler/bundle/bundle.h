/* What a bundle holds, and reading one. fixture-bundle(5) gives the format and its limits. */
#pragma once

#include "base/digest.h"
#include "base/folder.h"
#include "base/json.h"
#include "base/logger.h"
#include "bundle/key.h"
#include "bundle/members.h"
#include "record/record.h"

/* Start it as `{0}`. Clean-up removes a tree that was unpacked to scratch. */
typedef struct {
    Arena arena;
    const char *name;
    const char *id;     /* "sha256:" and the digest of the Statement */
    const char *source; /* the checkout, as URL@COMMIT, on the signer's word; may be NULL */
    bool verified;      /* a trusted key signed it; false only under Trust.unverified */
    Strings signers;    /* fingerprints of the trusted keys whose signatures hold */
    Strings claimed;    /* the key ids that the envelope gives, which prove nothing */
    Members members;    /* all but the index, in the archive's order: SHA256SUMS, then by path */
    Record record;
    Bytes manifest_text; /* of the member that the record names; a NUL follows it */
    const char *tree;    /* the absolute root of the unpacked files; NULL if they were not kept */
    Scratch scratch;
} Bundle;
void Bundle_cleanup(Bundle *bundle);

/* Which bundle is acceptable. */
typedef struct {
    PublicKeys keys;  /* a signature by one of them suffices */
    bool unverified;  /* skip the signature; the members must still match the index */
    const char *name; /* NULL accepts any */
    const Digest *id; /* NULL accepts any */
} Trust;

typedef struct {
    Trust trust;
    bool unpack;       /* keep the files in a private scratch folder, until clean-up */
    const char *into;  /* keep them here instead, for good; it implies `unpack` */
    const char *label; /* what messages call the bundle; NULL means its path */
    const Logger *logger;
} BundleOptions;

/* Whether a file starts as a bundle does. It proves nothing. */
bool bundle_is_one(const char *path);

/* Reads a file, or standard input for "-", to its end in flat memory. Nothing is written before
 * the signature holds, and nothing reaches `into` before every digest does. A bundle that is not
 * authentic or not intact is STATUS_UNTRUSTED, and one of a newer format STATUS_UNABLE.
 *
 * `into` may be absent, be empty, or hold only unchanged files of this same bundle, among them
 * unpublished fixtures that have the recorded digest. Anything else in it is STATUS_INVALID. */
MUST_CHECK bool bundle_read(const char *path, const BundleOptions *options, Bundle *bundle,
                            Error *error);

/* NULL if there is no such member. */
const Member *bundle_member(const Bundle *bundle, const char *path);
