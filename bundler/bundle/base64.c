#include "bundle/base64.h"

#include <openssl/evp.h>
#include <string.h>

char *base64_encode(Arena *arena, Bytes bytes)
{
    unsigned char *const text = ARENA_NEW(arena, unsigned char, (bytes.size + 2) / 3 * 4 + 1);
    EVP_EncodeBlock(text, bytes.data, (int)bytes.size);
    return (char *)text;
}

bool base64_decode(Arena *arena, const char *text, Bytes *bytes)
{
    const size_t length = strlen(text);
    uint8_t *const data = ARENA_NEW(arena, uint8_t, length / 4 * 3 + 1);
    if (length == 0 || length % 4 != 0 ||
        EVP_DecodeBlock(data, (const unsigned char *)text, (int)length) < 0)
        return false;
    const size_t size = length / 4 * 3 - (text[length - 1] == '=') - (text[length - 2] == '=');
    *bytes = (Bytes){data, size};

    /* OpenSSL overlooks spaces, misplaced padding and spare bits. */
    AUTO(Arena) scratch = {0};
    return strcmp(base64_encode(&scratch, *bytes), text) == 0;
}
