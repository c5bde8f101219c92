#include "check/npy.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MOST_AXES = 64, HEADER_LIMIT = 1024 * 1024, HEADER_ALIGNMENT = 64 };
static const char magic[] = "\x93NUMPY";

/* The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } */
typedef struct {
    const char *descr;
    bool is_structured;
    bool has_order;
    bool fortran_order;
    Extents *shape;
} Header;

static void skip_blanks(const char **at)
{
    *at += strspn(*at, " \t\r\n");
}

static bool take(const char **at, const char *token)
{
    skip_blanks(at);
    return string_take(at, token);
}

static const char *take_string(Arena *arena, const char **at)
{
    skip_blanks(at);
    const char *const start = *at + 1;
    const char *const end = **at == '\'' || **at == '"' ? strchr(start, **at) : NULL;
    if (!end)
        return NULL;
    *at = end + 1;
    return arena_copy(arena, start, (size_t)(end - start));
}

static Extents *take_shape(Arena *arena, const char **at)
{
    Extents *const shape = ARENA_NEW(arena, Extents, 1);
    if (!take(at, "("))
        return NULL;
    while (!take(at, ")")) {
        const size_t digits = strspn(*at, "0123456789");
        uint64_t extent = 0;
        if (!string_to_u64(arena_copy(arena, *at, digits), &extent))
            return NULL;
        LIST_ADD(arena, shape, extent);
        *at += digits;
        take(at, "L"); /* Python 2's long integer */
        if (shape->count > MOST_AXES || (!take(at, ",") && **at != ')'))
            return NULL;
    }
    return shape;
}

static bool take_value(Arena *arena, const char **at, const char *key, Header *header)
{
    if (string_equal(key, "descr") && !header->descr) {
        header->is_structured = take(at, "[");
        header->descr = header->is_structured ? NULL : take_string(arena, at);
        return header->descr != NULL;
    }
    if (string_equal(key, "shape") && !header->shape) {
        header->shape = take_shape(arena, at);
        return header->shape != NULL;
    }
    if (!string_equal(key, "fortran_order") || header->has_order)
        return false;
    header->has_order = true;
    header->fortran_order = take(at, "True");
    return header->fortran_order || take(at, "False");
}

static bool take_header(Arena *arena, const char *at, Header *header)
{
    if (!take(&at, "{"))
        return false;
    while (!take(&at, "}")) {
        const char *const key = take_string(arena, &at);
        if (!take(&at, ":") || !take_value(arena, &at, key, header) ||
            (!take(&at, ",") && *at != '}'))
            return false;
    }
    skip_blanks(&at);
    return !*at && header->descr && header->has_order && header->shape;
}

static const char *other_format(Bytes file)
{
    static const char *const formats[][2] = {
        {"PK", "is a zip archive, as np.savez and torch.save write; save each array with np.save"},
        {"\x80", "is a pickle; save the array with np.save"},
        {"\x1f\x8b", "is compressed with gzip; unpack it"},
        {"version https://git-lfs", "is a Git LFS pointer; run `git lfs pull`"},
        {"\xEF\xBF\xBDNUMPY", "was damaged by being saved as text; save it again with np.save"},
        {"\xC2\x93NUMPY", "was damaged by being saved as text; save it again with np.save"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (bytes_start_with(file, formats[i][0]))
            return formats[i][1];
    return file.size == 0 ? "is empty"
                          : "does not start as NumPy's files do; write it with np.save, or give "
                            "plain bytes another suffix";
}

static bool read_header(Arena *arena, Cursor *cursor, Header *header, Error *error)
{
    if (!bytes_start_with(cursor->bytes, magic))
        return FAIL(error, STATUS_INVALID, "%s", other_format(cursor->bytes));
    cursor_bytes(cursor, strlen(magic));
    const unsigned major = cursor_u8(cursor);
    const unsigned minor = cursor_u8(cursor);
    if (!cursor->overrun && (major < 1 || major > 3 || minor != 0))
        return FAIL(error, STATUS_INVALID,
                    "has version %u.%u of NumPy's format, and we read 1.0, 2.0 and 3.0", major,
                    minor);
    const Bytes text = cursor_bytes(cursor, major == 1 ? cursor_u16(cursor) : cursor_u32(cursor));
    if (cursor->overrun)
        return FAIL(error, STATUS_INVALID, "is cut short within its header");
    if (take_header(arena, arena_copy(arena, text.data, MIN(text.size, (uint64_t)HEADER_LIMIT)),
                    header))
        return true;
    return FAIL(error, STATUS_INVALID, "%s",
                header->is_structured
                    ? "holds a structured type; save one field, or its bytes with .view(np.uint8)"
                    : "has a damaged header");
}

static bool numpy_lacks(const ElementType *type)
{
    return type->small || string_equal(type->name, "bf16");
}

/* "f4": a descr without its byte order. */
static const char *type_code(Arena *arena, const ElementType *type)
{
    static const char kinds[] = {
        [ELEMENT_SIGNED] = 'i', [ELEMENT_UNSIGNED] = 'u', [ELEMENT_FLOAT] = 'f'};
    return arena_printf(arena, "%c%u", numpy_lacks(type) ? 'V' : kinds[type->class], type->size);
}

static const ElementType *type_of_code(Arena *arena, const char *code)
{
    /* ml_dtypes writes its e5m2 as f1, and all its other types of one byte as V1. */
    static const char *const others[][2] = {
        {"b1", "u8"}, {"V1", "u8"}, {"f1", "e5m2"}, {"c8", "f32"}, {"c16", "f64"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (string_equal(code, others[i][0]))
            return element_type_named(others[i][1]);
    for (size_t i = 0; i < COUNT_OF(element_types); i++)
        if (string_equal(code, type_code(arena, &element_types[i])))
            return &element_types[i];
    return NULL;
}

static const char *foreign_kind(char kind)
{
    switch (kind) {
    case 'O':
        return "pickled Python objects";
    case 'S':
    case 'U':
        return "strings";
    case 'M':
    case 'm':
        return "dates or times";
    case 'f':
    case 'c':
        return "long doubles";
    default:
        return "a type that no buffer has";
    }
}

static bool read_descr(Arena *arena, const char *descr, const ElementType *stated, Npy *npy,
                       Error *error)
{
    const char *const code = descr + (*descr && strchr("<>|=", *descr));
    const ElementType *const own = type_of_code(arena, code);
    if (!own)
        return FAIL(error, STATUS_INVALID,
                    "holds %s (%s); save numbers, as with .astype(np.float32)", foreign_kind(*code),
                    descr);
    const bool holds_bits = stated && stated->size == own->size &&
                            (*code == 'V' || (numpy_lacks(stated) && own->class != ELEMENT_FLOAT));
    if (stated && stated != own && !holds_bits)
        return FAIL(
            error, STATUS_INVALID,
            "holds %s (%s), and the check has %s; convert it with .astype, or change \"type\"",
            string_equal(code, "V1") ? "single bytes" : own->name, descr, stated->name);
    npy->array.type = stated ? stated : string_equal(code, "V1") ? NULL : own;
    npy->big_endian = *descr == '>' && own->size > 1;
    npy->is_complex = *code == 'c';
    return true;
}

static size_t element_size(const Array *array)
{
    return array->type ? array->type->size : 1;
}

/* UINT64_MAX if it is more than that. */
static uint64_t size_by_shape(const Array *array)
{
    uint64_t size = element_size(array);
    for (size_t i = 0; i < array->shape->count; i++)
        if (__builtin_mul_overflow(size, array->shape->items[i], &size))
            size = UINT64_MAX;
    return size;
}

bool npy_parse(Arena *arena, Bytes file, const ElementType *stated, Npy *npy, Error *error)
{
    Cursor cursor = {.bytes = file};
    Header header = {0};
    *npy = (Npy){0};
    if (!read_header(arena, &cursor, &header, error) ||
        !read_descr(arena, header.descr, stated, npy, error))
        return false;
    const char *const shown = shape_text(arena, *header.shape);
    npy->column_major = header.fortran_order && header.shape->count > 1;
    if (npy->is_complex)
        LIST_ADD(arena, header.shape, 2);

    Array *const array = &npy->array;
    array->shape = header.shape;
    if (!npy->big_endian && !npy->column_major)
        array->header = (Bytes){file.data, cursor.offset};
    array->data = cursor_bytes(&cursor, file.size - cursor.offset);
    const uint64_t size = size_by_shape(array);
    return array->data.size == size ||
           FAIL(error, STATUS_INVALID, "has %s of data, and its shape %s takes %s; %s",
                count_text(arena, array->data.size, "byte"), shown,
                size == UINT64_MAX ? "far more" : arena_printf(arena, "%" PRIu64, size),
                array->data.size < size ? "it was cut short"
                                        : "it holds a second array, or was damaged");
}

/* Walks the items in row-major order, and keeps the offset at which each is stored. */
static void transpose(const Npy *npy, uint8_t *to)
{
    const Array *const array = &npy->array;
    const uint64_t *const extents = array->shape->items;
    const size_t axes = array->shape->count - npy->is_complex;
    const size_t item_size = element_size(array) << npy->is_complex;
    uint64_t strides[MOST_AXES] = {item_size};
    uint64_t index[MOST_AXES] = {0};
    for (size_t axis = 1; axis < axes; axis++)
        strides[axis] = strides[axis - 1] * extents[axis - 1];

    for (uint64_t done = 0, from = 0; done < array->data.size; done += item_size) {
        memcpy(to + done, array->data.data + from, item_size);
        for (size_t axis = axes; axis-- > 0;) {
            from += strides[axis];
            if (++index[axis] < extents[axis])
                break;
            from -= strides[axis] * extents[axis];
            index[axis] = 0;
        }
    }
}

void npy_arrange(const Npy *npy, uint8_t *to)
{
    const Bytes data = npy->array.data;
    const size_t size = element_size(&npy->array);
    if (npy->column_major)
        transpose(npy, to);
    else
        memcpy(to, data.data, data.size);
    for (uint8_t *element = to; npy->big_endian && element < to + data.size; element += size) {
        for (size_t i = 0; i < size / 2; i++) {
            const uint8_t byte = element[i];
            element[i] = element[size - 1 - i];
            element[size - 1 - i] = byte;
        }
    }
}

const char *shape_text(Arena *arena, Extents shape)
{
    Text text = text_new(arena);
    for (size_t i = 0; i < shape.count; i++)
        text_printf(&text, "%s%" PRIu64, i > 0 ? ", " : "", shape.items[i]);
    return arena_printf(arena, "(%s%s)", text.data, shape.count == 1 ? "," : "");
}

Bytes npy_header(Arena *arena, Array array)
{
    enum { PREFIX_SIZE = 10 };
    if (array.header.size > 0)
        return array.header;
    uint64_t count = array.data.size / element_size(&array);
    const char *const dictionary = arena_printf(
        arena, "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
        element_size(&array) == 1 ? '|' : '<', array.type ? type_code(arena, array.type) : "u1",
        shape_text(arena, array.shape ? *array.shape : (Extents){&count, 1}));
    const size_t length =
        roundup(PREFIX_SIZE + strlen(dictionary) + 1, (size_t)HEADER_ALIGNMENT) - PREFIX_SIZE;

    Text text = text_new(arena);
    text_add(&text, magic);
    text_add_bytes(&text, (const uint8_t[]){1, 0, (uint8_t)length, (uint8_t)(length >> 8)}, 4);
    text_printf(&text, "%-*s\n", (int)length - 1, dictionary);
    return (Bytes){(const uint8_t *)text.data, text.length};
}
