/* Ed25519 keys, as the PEM files that OpenSSL writes. Faulty ones are STATUS_INVALID.
 *
 * A key's source is a path, or "env:NAME" for the PEM text in that variable. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

#define PASSPHRASE_VARIABLE "FIXTURE_PASSPHRASE"
#define FINGERPRINT_PREFIX "SHA256:"

enum { PUBLIC_KEY_SIZE = 32, SIGNATURE_SIZE = 64 };

typedef struct {
    uint8_t bytes[PUBLIC_KEY_SIZE];
} PublicKey;

typedef LIST(PublicKey) PublicKeys;

typedef struct {
    uint8_t bytes[SIGNATURE_SIZE];
} Signature;

/* Start it as `{0}`. Clean-up wipes the secret. */
typedef struct {
    struct evp_pkey_st *secret;
    PublicKey public_key;
} SigningKey;
void SigningKey_cleanup(SigningKey *key);

/* Whether the file has a key of any kind in PEM form. */
bool file_holds_key(const char *path);

MUST_CHECK bool public_key_load(const char *source, PublicKey *key, Error *error);
/* "SHA256:...", as ssh-keygen and cosign name the key. */
const char *public_key_fingerprint(Arena *arena, const PublicKey *key);
bool signature_holds(const PublicKey *key, Bytes message, const Signature *signature);

/* An encrypted key's passphrase comes from PASSPHRASE_VARIABLE, else from a person at the
 * terminal. Variables that held a secret are wiped and unset, so that no child can inherit them:
 * call this before any thread starts. */
MUST_CHECK bool signing_key_load(const char *source, SigningKey *key, Error *error);
void signing_key_generate(SigningKey *key);
/* Writes both files or neither, and never overwrites. */
MUST_CHECK bool signing_key_save(const SigningKey *key, const char *private_path,
                                 const char *public_path, Error *error);
Signature signing_key_sign(const SigningKey *key, Bytes message);
