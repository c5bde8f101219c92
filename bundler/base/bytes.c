#include "base/bytes.h"

#include <string.h>

Bytes bytes_of_string(const char *string)
{
    return (Bytes){(const uint8_t *)string, strlen(string)};
}

bool bytes_equal(Bytes a, Bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool bytes_start_with(Bytes bytes, const char *prefix)
{
    const Bytes wanted = bytes_of_string(prefix);
    return bytes.size >= wanted.size && bytes_equal((Bytes){bytes.data, wanted.size}, wanted);
}

bool bytes_slice(Bytes bytes, uint64_t offset, uint64_t size, Bytes *slice)
{
    if (offset > bytes.size || size > bytes.size - offset)
        return false;
    *slice = (Bytes){bytes.data ? bytes.data + offset : NULL, size};
    return true;
}

Bytes cursor_bytes(Cursor *cursor, uint64_t size)
{
    Bytes taken = {0};
    if (cursor->overrun || !bytes_slice(cursor->bytes, cursor->offset, size, &taken))
        cursor->overrun = true;
    cursor->offset += taken.size;
    return taken;
}

static uint64_t little_endian(Cursor *cursor, uint64_t size)
{
    const Bytes field = cursor_bytes(cursor, size);
    uint64_t value = 0;
    for (uint64_t i = 0; field.data && i < field.size; i++)
        value |= (uint64_t)field.data[i] << (8 * i);
    return value;
}

uint8_t cursor_u8(Cursor *cursor)
{
    return (uint8_t)little_endian(cursor, 1);
}

uint16_t cursor_u16(Cursor *cursor)
{
    return (uint16_t)little_endian(cursor, 2);
}

uint32_t cursor_u32(Cursor *cursor)
{
    return (uint32_t)little_endian(cursor, 4);
}

uint64_t cursor_u64(Cursor *cursor)
{
    return little_endian(cursor, 8);
}
