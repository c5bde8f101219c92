/* The one bounds-checked way to read binary data. */
#pragma once

#include "base/attributes.h"

#include <stdbool.h>
#include <stdint.h>

/* A view of bytes that something else owns. */
typedef struct {
    const uint8_t *data;
    uint64_t size;
} Bytes;

/* A string's bytes, without the NUL. */
Bytes bytes_of_string(const char *string);
bool bytes_equal(Bytes a, Bytes b);
bool bytes_start_with(Bytes bytes, const char *prefix);
/* False if the range is not wholly inside. */
MUST_CHECK bool bytes_slice(Bytes bytes, uint64_t offset, uint64_t size, Bytes *slice);

/* Reads little-endian fields in order. A read past the end gives zero or nothing and sets
 * `overrun` for good, so one test after a run of reads is enough. */
typedef struct {
    Bytes bytes;
    uint64_t offset;
    bool overrun;
} Cursor;

Bytes cursor_bytes(Cursor *cursor, uint64_t size);
uint8_t cursor_u8(Cursor *cursor);
uint16_t cursor_u16(Cursor *cursor);
uint32_t cursor_u32(Cursor *cursor);
uint64_t cursor_u64(Cursor *cursor);
