#include "bundle/base64.h"

#include <openssl/evp.h>
#include <string.h>

#define ALPHABET "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

char *base64_encode(Arena *arena, Bytes bytes)
{
    unsigned char *const text = ARENA_NEW(arena, unsigned char, (bytes.size + 2) / 3 * 4 + 1);
    EVP_EncodeBlock(text, bytes.data, (int)bytes.size);
    return (char *)text;
}

/* OpenSSL alone would overlook spaces, misplaced padding and spare bits in the last group. */
static bool decode_standard(Arena *arena, const char *text, Bytes *bytes)
{
    const size_t length = strlen(text);
    const size_t padding = length - strspn(text, ALPHABET);
    if (length == 0 || length % 4 != 0 || padding > 2)
        return false;
    uint8_t *const data = ARENA_NEW(arena, uint8_t, length / 4 * 3 + 1);
    if (EVP_DecodeBlock(data, (const unsigned char *)text, (int)length) < 0)
        return false;
    *bytes = (Bytes){data, length / 4 * 3 - padding};

    const Bytes last_group = {data + length / 4 * 3 - 3, 3 - padding};
    return strcmp(base64_encode(arena, last_group), text + length - 4) == 0;
}

bool base64_decode(Arena *arena, const char *text, Bytes *bytes)
{
    if (!strpbrk(text, "-_") || strpbrk(text, "+/"))
        return decode_standard(arena, text, bytes);
    AUTO(Arena) scratch = {0};
    char *const standard = arena_string(&scratch, text);
    for (char *at = standard; (at = strpbrk(at, "-_"));)
        *at = *at == '-' ? '+' : '/';
    return decode_standard(arena, standard, bytes);
}
