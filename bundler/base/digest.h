/* SHA-256. This is the only module of `base` that needs libcrypto. */
#pragma once

#include "base/file.h"

#include <sys/types.h>

enum { DIGEST_SIZE = 32 };

typedef struct {
    uint8_t bytes[DIGEST_SIZE];
} Digest;

/* Returned by value, so that `digest_text(digest).hex` can stand in an argument list. */
typedef struct {
    char hex[2 * DIGEST_SIZE + 1];
} DigestText;

DigestText digest_text(Digest digest);
/* Takes 64 hexadecimal digits in either case. */
MUST_CHECK bool digest_parse(const char *hex, Digest *digest);
bool digest_equal(Digest a, Digest b);
Digest digest_of(Bytes bytes);

/* What identifies a file's bytes. */
typedef struct {
    Digest digest;
    uint64_t size;
} Content;

/* Start it as `{0}`. */
typedef struct {
    struct evp_md_ctx_st *state;
    uint64_t size;
    Sink next; /* if set, hasher_sink passes each piece on to it */
} Hasher;
void Hasher_cleanup(Hasher *hasher);

void hasher_add(Hasher *hasher, Bytes bytes);
Sink hasher_sink(Hasher *hasher);
/* Leaves the hasher ready for other bytes. */
Content hasher_finish(Hasher *hasher);

MUST_CHECK bool file_digest(const char *path, Content *content, Error *error);
/* Copies through a draft, and describes the very bytes that it wrote. */
MUST_CHECK bool file_copy(const char *from, const char *to, mode_t mode, Content *content,
                          Error *error);
