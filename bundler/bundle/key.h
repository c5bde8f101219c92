/* Ed25519 keys, as the PEM files that OpenSSL writes. Faulty ones are STATUS_INVALID.
 *
 * A key's source is a path, or "env:NAME" for the PEM text in that variable. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

#define PASSPHRASE_VARIABLE "FIXTURE_PASSPHRASE"
#define FINGERPRINT_PREFIX "SHA256:"

enum { PUBLIC_KEY_SIZE = 32, PRIVATE_KEY_SIZE = 32, SIGNATURE_SIZE = 64, CIPHERTEXT_SIZE = 48 };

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
    bool encrypted;
    uint8_t ciphertext[CIPHERTEXT_SIZE]; /* if so, the end of it, by which a copy is known */
} SigningKey;
void SigningKey_cleanup(SigningKey *key);

/* Adds every key of the source. One that is unreadable, or private, fails them all. */
MUST_CHECK bool public_keys_load(Arena *arena, const char *source, PublicKeys *keys, Error *error);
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
/* The caller wipes them. */
void signing_key_bytes(const SigningKey *key, uint8_t bytes[PRIVATE_KEY_SIZE]);
Signature signing_key_sign(const SigningKey *key, Bytes message);
