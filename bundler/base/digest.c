#include "base/digest.h"

#include "base/draft.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <string.h>

DigestText digest_text(Digest digest)
{
    static const char digits[] = "0123456789abcdef";
    DigestText text = {0};
    for (size_t i = 0; i < DIGEST_SIZE; i++) {
        text.hex[2 * i] = digits[digest.bytes[i] >> 4];
        text.hex[2 * i + 1] = digits[digest.bytes[i] & 0xf];
    }
    return text;
}

bool digest_parse(const char *hex, Digest *digest)
{
    return strlen(hex) == 2 * sizeof digest->bytes &&
           OPENSSL_hexstr2buf_ex(digest->bytes, sizeof digest->bytes, NULL, hex, '\0') == 1;
}

bool digest_equal(Digest a, Digest b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

Digest digest_of(Bytes bytes)
{
    AUTO(Hasher) hasher = {0};
    hasher_add(&hasher, bytes);
    return hasher_finish(&hasher).digest;
}

void Hasher_cleanup(Hasher *hasher)
{
    EVP_MD_CTX_free(hasher->state);
    hasher->state = NULL;
    hasher->size = 0;
}

/* Once started, SHA-256 cannot fail; starting fails only for want of memory. */
static EVP_MD_CTX *started(Hasher *hasher)
{
    if (!hasher->state) {
        EVP_MD_CTX *const state = allocated(EVP_MD_CTX_new());
        hasher->state = allocated(EVP_DigestInit_ex(state, EVP_sha256(), NULL) ? state : NULL);
    }
    return hasher->state;
}

void hasher_add(Hasher *hasher, Bytes bytes)
{
    EVP_DigestUpdate(started(hasher), bytes.data, bytes.size);
    hasher->size += bytes.size;
}

static bool hash_piece(void *context, Bytes piece, Error *error)
{
    Hasher *const hasher = context;
    hasher_add(hasher, piece);
    return !hasher->next.write || hasher->next.write(hasher->next.context, piece, error);
}

Sink hasher_sink(Hasher *hasher)
{
    return (Sink){hash_piece, hasher};
}

Content hasher_finish(Hasher *hasher)
{
    Content content = {.size = hasher->size};
    EVP_DigestFinal_ex(started(hasher), content.digest.bytes, NULL);
    Hasher_cleanup(hasher);
    return content;
}

bool file_digest(const char *path, Content *content, Error *error)
{
    AUTO(Hasher) hasher = {0};
    if (!file_stream(path, hasher_sink(&hasher), error))
        return false;
    *content = hasher_finish(&hasher);
    return true;
}

bool file_copy(const char *from, const char *to, mode_t mode, Content *content, Error *error)
{
    AUTO(Draft) draft = {0};
    AUTO(Hasher) hasher = {.next = draft_sink(&draft)};
    if (!draft_open(&draft, to, mode, error) || !file_stream(from, hasher_sink(&hasher), error))
        return false;
    *content = hasher_finish(&hasher);
    return draft_commit(&draft, error);
}
