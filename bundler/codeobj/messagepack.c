#include "codeobj/messagepack.h"

typedef enum { SHAPE_INVALID, SHAPE_SCALAR, SHAPE_STRING, SHAPE_ARRAY, SHAPE_MAP } Shape;

/* How a value starts. The length counts bytes, or a container's elements or pairs. */
typedef struct {
    Shape shape;
    uint64_t length;
} Head;

typedef struct {
    Shape shape;
    uint8_t length_size; /* of the big-endian field after the tag */
    uint8_t fixed_length;
} Format;

enum { FIRST_FORMAT = 0xc0 };

/* The tags 0xc0 to 0xdf. */
static const Format formats[] = {
    {SHAPE_SCALAR, 0, 0},  {SHAPE_INVALID, 0, 0}, {SHAPE_SCALAR, 0, 0}, {SHAPE_SCALAR, 0, 0},
    {SHAPE_SCALAR, 1, 0},  {SHAPE_SCALAR, 2, 0},  {SHAPE_SCALAR, 4, 0}, {SHAPE_SCALAR, 1, 1},
    {SHAPE_SCALAR, 2, 1},  {SHAPE_SCALAR, 4, 1},  {SHAPE_SCALAR, 0, 4}, {SHAPE_SCALAR, 0, 8},
    {SHAPE_SCALAR, 0, 1},  {SHAPE_SCALAR, 0, 2},  {SHAPE_SCALAR, 0, 4}, {SHAPE_SCALAR, 0, 8},
    {SHAPE_SCALAR, 0, 1},  {SHAPE_SCALAR, 0, 2},  {SHAPE_SCALAR, 0, 4}, {SHAPE_SCALAR, 0, 8},
    {SHAPE_SCALAR, 0, 2},  {SHAPE_SCALAR, 0, 3},  {SHAPE_SCALAR, 0, 5}, {SHAPE_SCALAR, 0, 9},
    {SHAPE_SCALAR, 0, 17}, {SHAPE_STRING, 1, 0},  {SHAPE_STRING, 2, 0}, {SHAPE_STRING, 4, 0},
    {SHAPE_ARRAY, 2, 0},   {SHAPE_ARRAY, 4, 0},   {SHAPE_MAP, 2, 0},    {SHAPE_MAP, 4, 0},
};

static Head take_head(Cursor *cursor)
{
    const uint8_t tag = cursor_u8(cursor);
    if (tag < 0x80 || tag >= 0xe0)
        return (Head){SHAPE_SCALAR, 0};
    if (tag < 0xa0)
        return (Head){tag < 0x90 ? SHAPE_MAP : SHAPE_ARRAY, tag & 0xfU};
    if (tag < FIRST_FORMAT)
        return (Head){SHAPE_STRING, tag & 0x1fU};

    const Format format = formats[tag - FIRST_FORMAT];
    uint64_t length = 0;
    for (unsigned i = 0; i < format.length_size; i++)
        length = length << 8 | cursor_u8(cursor);
    cursor->overrun |= format.shape == SHAPE_INVALID;
    return (Head){format.shape, length + format.fixed_length};
}

Bytes messagepack_value(Cursor *cursor)
{
    Cursor end = *cursor;
    for (uint64_t pending = 1; pending > 0 && !end.overrun; pending--) {
        const Head head = take_head(&end);
        if (head.shape == SHAPE_ARRAY || head.shape == SHAPE_MAP)
            pending += head.shape == SHAPE_MAP ? 2 * head.length : head.length;
        else if (head.length > 0)
            cursor_bytes(&end, head.length);
        end.overrun |= pending > end.bytes.size;
    }
    cursor->overrun = end.overrun;
    return cursor_bytes(cursor, end.offset - cursor->offset);
}

static uint64_t take_length(Cursor *cursor, Shape shape)
{
    const Head head = take_head(cursor);
    cursor->overrun |= head.shape != shape;
    return cursor->overrun ? 0 : head.length;
}

uint64_t messagepack_array(Cursor *cursor)
{
    return take_length(cursor, SHAPE_ARRAY);
}

uint64_t messagepack_map(Cursor *cursor)
{
    return take_length(cursor, SHAPE_MAP);
}

Bytes messagepack_string(Bytes value)
{
    Cursor cursor = {value};
    return cursor_bytes(&cursor, take_length(&cursor, SHAPE_STRING));
}

Bytes messagepack_member(Bytes map, const char *key)
{
    Cursor cursor = {map};
    for (uint64_t pairs = messagepack_map(&cursor); pairs > 0 && !cursor.overrun; pairs--) {
        const Bytes name = messagepack_string(messagepack_value(&cursor));
        const Bytes value = messagepack_value(&cursor);
        if (bytes_equal(name, bytes_of_string(key)))
            return value;
    }
    return (Bytes){0};
}
