#include "bundle/key.h"

#include "base/bom.h"
#include "base/digest.h"
#include "base/draft.h"
#include "base/quote.h"
#include "base/text.h"
#include "bundle/base64.h"
#include "bundle/secret.h"

#include <openssl/decoder.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MODE_SECRET = 0600 };

typedef EVP_PKEY *KeyHandle;
static void KeyHandle_cleanup(KeyHandle *key)
{
    EVP_PKEY_free(*key);
    *key = NULL;
}

typedef EVP_MD_CTX *Signer;
static void Signer_cleanup(Signer *signer)
{
    EVP_MD_CTX_free(*signer);
    *signer = NULL;
}

typedef BIO *Pem;
static void Pem_cleanup(Pem *pem)
{
    BIO_free(*pem);
    *pem = NULL;
}

void SigningKey_cleanup(SigningKey *key)
{
    KeyHandle_cleanup(&key->secret);
}

/* NULL for a path. */
static const char *variable_of(const char *source)
{
    return string_starts_with(source, "env:") ? source + strlen("env:") : NULL;
}

static bool read_source(const char *source, Secret *text, Error *error)
{
    /* Any other message would quote the source, and so put the secret in a log. */
    if (strstr(source, "-----BEGIN"))
        return FAIL(error, STATUS_INVALID,
                    "a key's text was given in place of its name; give a path, or env:NAME");
    const char *const variable = variable_of(source);
    return variable ? secret_from_variable(text, variable, error)
                    : secret_from_file(text, source, error);
}

typedef struct {
    const Secret *passphrase; /* NULL if none is known */
    bool wanted;
} Unlocking;

static int give_passphrase(char *buffer, int capacity, int writing, void *context)
{
    (void)writing;
    Unlocking *const unlocking = context;
    unlocking->wanted = true;
    if (!unlocking->passphrase || unlocking->passphrase->size > (size_t)capacity)
        return -1;
    memcpy(buffer, unlocking->passphrase->data, unlocking->passphrase->size);
    return (int)unlocking->passphrase->size;
}

/* Takes a key of any type and either half, so that a wrong one can be named. */
static EVP_PKEY *decode(const Secret *text, Unlocking *unlocking)
{
    secret_wipe_what_openssl_frees();
    EVP_PKEY *key = NULL;
    OSSL_DECODER_CTX *const decoder =
        allocated(OSSL_DECODER_CTX_new_for_pkey(&key, NULL, NULL, NULL, 0, NULL, NULL));
    const unsigned char *data = text->data;
    size_t size = text->size;
    OSSL_DECODER_CTX_set_pem_password_cb(decoder, give_passphrase, unlocking);
    OSSL_DECODER_from_data(decoder, &data, &size);
    OSSL_DECODER_CTX_free(decoder);
    return key;
}

static bool require_ed25519(const char *source, const Secret *text, const EVP_PKEY *key,
                            Error *error)
{
    static const char advice[] = "`fixture keygen NAME` makes a pair";
    if (key)
        return EVP_PKEY_is_a(key, "ED25519") ||
               FAIL(error, STATUS_INVALID, "%s is a key of type %s, and only Ed25519 is used; %s",
                    source, EVP_PKEY_get0_type_name(key), advice);

    const char *const string = (const char *)text->data;
    if (text->size == 0)
        return FAIL(error, STATUS_INVALID, "%s is empty; %s", source, advice);
    if (memmem(text->data, text->size, "K\0E\0Y\0-", strlen("K E Y -")))
        return FAIL(error, STATUS_INVALID, "%s was saved as UTF-16; save it as plain text", source);
    if (strstr(string, "BEGIN OPENSSH") || string_starts_with(string, "ssh-"))
        return FAIL(error, STATUS_INVALID,
                    "%s is an OpenSSH key, not an Ed25519 key in OpenSSL's PEM form; %s", source,
                    advice);
    if (strstr(string, " KEY-----"))
        return FAIL(error, STATUS_INVALID,
                    "%s is not a readable Ed25519 key: it is damaged, has lost its line breaks, or "
                    "is in another tool's format",
                    source);
    return FAIL(error, STATUS_INVALID, "%s is not an Ed25519 key in PEM form; %s", source, advice);
}

static bool is_private(const EVP_PKEY *key)
{
    AUTO(Secret) raw = {.size = SECRET_LIMIT};
    return EVP_PKEY_get_raw_private_key(key, raw.data, &raw.size) == 1;
}

static PublicKey public_half(const EVP_PKEY *key)
{
    PublicKey half = {0};
    size_t size = sizeof half.bytes;
    EVP_PKEY_get_raw_public_key(key, half.bytes, &size);
    return half;
}

static bool add_public(Arena *arena, const char *name, const Secret *text, PublicKeys *keys,
                       Error *error)
{
    Unlocking unlocking = {0};
    AUTO(KeyHandle) decoded = decode(text, &unlocking);
    if (!unlocking.wanted && !require_ed25519(name, text, decoded, error))
        return false;
    if (unlocking.wanted || is_private(decoded))
        return FAIL(error, STATUS_INVALID,
                    "%s is a private key, and verifying takes the public one: NAME.pub, or what "
                    "`openssl pkey -pubout` prints",
                    name);
    LIST_ADD(arena, keys, public_half(decoded));
    return true;
}

/* Where each key's PEM block starts. One that was commented out is no longer trusted. */
static Strings find_blocks(Arena *arena, const char *text)
{
    static const char opening[] = "-----BEGIN ";
    Strings blocks = {0};
    for (const char *at = strstr(text, opening); at; at = strstr(at + 1, opening)) {
        const char *const line_break = memrchr(text, '\n', (size_t)(at - text));
        const char *const line = line_break ? line_break : text;
        if (!memchr(line, '#', (size_t)(at - line)) &&
            memmem(at, strcspn(at, "\n"), " KEY", strlen(" KEY")))
            LIST_ADD(arena, &blocks, at);
    }
    return blocks;
}

bool public_keys_load(Arena *arena, const char *source, PublicKeys *keys, Error *error)
{
    AUTO(Secret) text = {0};
    if (!read_source(source, &text, error))
        return false;
    const Strings blocks = find_blocks(arena, (const char *)text.data);
    if (blocks.count == 0)
        return add_public(arena, source, &text, keys, error);

    for (size_t i = 0; i < blocks.count; i++) {
        const char *const start = blocks.items[i];
        AUTO(Secret) block = {.size = i + 1 < blocks.count ? (size_t)(blocks.items[i + 1] - start)
                                                           : strlen(start)};
        memcpy(block.data, start, block.size);
        /* What follows the block is a comment on the next. */
        const char *const closing = strstr((const char *)block.data, "-----END ");
        const char *const dashes = closing ? strstr(closing + strlen("-----"), "-----") : NULL;
        if (dashes)
            block.size = (size_t)(dashes - (const char *)block.data) + strlen("-----");
        const char *const name =
            blocks.count > 1 ? arena_printf(arena, "key %zu of %s", i + 1, source) : source;
        if (!add_public(arena, name, &block, keys, error))
            return false;
    }
    return true;
}

static bool find_passphrase(const char *source, Secret *passphrase, Error *error)
{
    AUTO(Arena) arena = {0};
    if (getenv(PASSPHRASE_VARIABLE))
        return secret_from_variable(passphrase, PASSPHRASE_VARIABLE, error);
    if (!secret_can_ask())
        return FAIL(error, STATUS_INVALID, "there is nobody to ask for its passphrase; set %s",
                    PASSPHRASE_VARIABLE);
    const char *const prompt =
        arena_printf(&arena, "Passphrase for %s: ", quote_line(&arena, source));
    return secret_ask(passphrase, prompt, error);
}

/* PKCS#8 ends with the ciphertext. */
static void note_ciphertext(const Secret *text, SigningKey *key)
{
    const Bytes whole = bytes_without_bom((Bytes){text->data, text->size});
    AUTO(Pem) pem = allocated(BIO_new_mem_buf(whole.data, (int)whole.size));
    unsigned char *decoded = NULL;
    long size = 0;
    const Bytes der = PEM_bytes_read_bio(&decoded, &size, NULL, PEM_STRING_PKCS8, pem, NULL, NULL)
                          ? (Bytes){decoded, (uint64_t)size}
                          : whole;
    key->encrypted = der.size >= CIPHERTEXT_SIZE;
    if (key->encrypted)
        memcpy(key->ciphertext, der.data + der.size - CIPHERTEXT_SIZE, CIPHERTEXT_SIZE);
    OPENSSL_free(decoded);
}

static bool decode_private(const char *source, const Secret *text, SigningKey *key, Error *error)
{
    Unlocking unlocking = {0};
    key->secret = decode(text, &unlocking);
    if (key->secret || !unlocking.wanted)
        return true;

    AUTO(Secret) passphrase = {0};
    if (!find_passphrase(source, &passphrase, error))
        return FAIL_WITHIN(error, "%s is encrypted", source);
    note_ciphertext(text, key);
    key->secret = decode(text, &(Unlocking){.passphrase = &passphrase});
    return key->secret || FAIL(error, STATUS_INVALID, "the passphrase for %s is wrong", source);
}

bool signing_key_load(const char *source, SigningKey *key, Error *error)
{
    AUTO(Secret) text = {0};
    const bool decoded =
        read_source(source, &text, error) && decode_private(source, &text, key, error);
    secret_forget_variable(PASSPHRASE_VARIABLE);
    if (variable_of(source))
        secret_forget_variable(variable_of(source));

    if (!decoded || !require_ed25519(source, &text, key->secret, error))
        return false;
    if (!is_private(key->secret))
        return FAIL(error, STATUS_INVALID,
                    "%s is a public key, and signing takes the private one, NAME.key", source);
    key->public_key = public_half(key->secret);
    return true;
}

void signing_key_generate(SigningKey *key)
{
    secret_wipe_what_openssl_frees();
    key->secret = allocated(EVP_PKEY_Q_keygen(NULL, NULL, "ED25519"));
    key->public_key = public_half(key->secret);
}

static bool draft_pem(Draft *draft, const char *path, mode_t mode, Pem pem, Error *error)
{
    struct stat status;
    if (lstat(path, &status) == 0)
        return FAIL(error, STATUS_INVALID,
                    "%s exists, and a key is never overwritten; choose another name", path);
    char *text = NULL;
    const long size = BIO_get_mem_data(pem, &text);
    return draft_open(draft, path, mode, error) &&
           draft_write(draft, (Bytes){(const uint8_t *)text, (uint64_t)size}, error);
}

bool signing_key_save(const SigningKey *key, const char *private_path, const char *public_path,
                      Error *error)
{
    AUTO(Pem) private_pem = allocated(BIO_new(BIO_s_secmem()));
    AUTO(Pem) public_pem = allocated(BIO_new(BIO_s_mem()));
    if (!PEM_write_bio_PrivateKey(private_pem, key->secret, NULL, NULL, 0, NULL, NULL) ||
        !PEM_write_bio_PUBKEY(public_pem, key->secret))
        return FAIL(error, STATUS_UNABLE, "OpenSSL cannot encode the key");

    AUTO(Draft) private_draft = {0};
    AUTO(Draft) public_draft = {0};
    if (!draft_pem(&private_draft, private_path, MODE_SECRET, private_pem, error) ||
        !draft_pem(&public_draft, public_path, MODE_FILE, public_pem, error) ||
        !draft_commit_new(&private_draft, error))
        return false;
    if (!draft_commit_new(&public_draft, error)) {
        unlink(private_path);
        return false;
    }
    return true;
}

const char *public_key_fingerprint(Arena *arena, const PublicKey *key)
{
    /* RFC 8709's encoding: the type and the key, each after its length. */
    static const char head[] = "\0\0\0\x0bssh-ed25519\0\0\0\x20";
    AUTO(Hasher) hasher = {0};
    hasher_add(&hasher, (Bytes){(const uint8_t *)head, sizeof head - 1});
    hasher_add(&hasher, (Bytes){key->bytes, sizeof key->bytes});
    const Digest digest = hasher_finish(&hasher).digest;
    const char *const text = base64_encode(arena, (Bytes){digest.bytes, sizeof digest.bytes});
    return arena_printf(arena, FINGERPRINT_PREFIX "%.*s", (int)strcspn(text, "="), text);
}

void signing_key_bytes(const SigningKey *key, uint8_t bytes[PRIVATE_KEY_SIZE])
{
    size_t size = PRIVATE_KEY_SIZE;
    EVP_PKEY_get_raw_private_key(key->secret, bytes, &size);
}

Signature signing_key_sign(const SigningKey *key, Bytes message)
{
    AUTO(Signer) signer = allocated(EVP_MD_CTX_new());
    Signature signature = {0};
    size_t size = sizeof signature.bytes;
    const bool done = EVP_DigestSignInit(signer, NULL, NULL, NULL, key->secret) == 1 &&
                      EVP_DigestSign(signer, signature.bytes, &size, message.data, message.size);
    /* With a key that was loaded, signing fails only for want of memory. */
    return *(Signature *)allocated(done ? &signature : NULL);
}

bool signature_holds(const PublicKey *key, Bytes message, const Signature *signature)
{
    AUTO(Signer) signer = allocated(EVP_MD_CTX_new());
    AUTO(KeyHandle) handle = allocated(
        EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, key->bytes, sizeof key->bytes));
    return EVP_DigestVerifyInit(signer, NULL, NULL, NULL, handle) == 1 &&
           EVP_DigestVerify(signer, signature->bytes, sizeof signature->bytes, message.data,
                            message.size) == 1;
}
