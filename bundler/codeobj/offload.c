#include "codeobj/offload.h"

#include "base/text.h"
#include "codeobj/payload_reader.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <zstd.h>

static const char plain_magic[] = "__CLANG_OFFLOAD_BUNDLE__";
static const char compressed_magic[] = "CCOB";

enum {
    NEWEST_VERSION = 3,
    MOST_ENTRIES = 4096,     /* of one bundle */
    MOST_CODES = 256 * 1024, /* of one container */
    LONGEST_ID = 256,
    LARGEST_BUNDLE_GIB = 16,
};

bool is_offload_bundle(Bytes bytes)
{
    return bytes_start_with(bytes, compressed_magic) || bytes_start_with(bytes, plain_magic);
}

/* Version 1 does not say where it ends, so its stream must. */
static bool measure_stream(const Container *container, OffloadBundle *bundle, Error *error)
{
    if (bundle->compression == COMPRESSION_ZSTD) {
        const size_t size =
            ZSTD_findFrameCompressedSize(bundle->payload.data, bundle->payload.size);
        if (ZSTD_isError(size))
            return FAIL(error, STATUS_INVALID,
                        "the compressed bundle is cut short or damaged: zstd says \"%s\"",
                        ZSTD_getErrorName(size));
        bundle->payload.size = size;
        return true;
    }
    AUTO(PayloadReader) reader = {0};
    uint64_t unused = 0;
    payload_reader_open(&reader, container, bundle);
    if (!payload_reader_finish(&reader, &unused, error))
        return false;
    bundle->payload.size -= unused;
    return true;
}

static uint64_t size_field(Cursor *cursor, unsigned version)
{
    return version >= 3 ? cursor_u64(cursor) : cursor_u32(cursor);
}

static bool read_compressed_header(const Container *container, Bytes bytes, OffloadBundle *bundle,
                                   Error *error)
{
    Cursor cursor = {bytes, .offset = strlen(compressed_magic)};
    bundle->version = cursor_u16(&cursor);
    const unsigned method = cursor_u16(&cursor);
    if (!cursor.overrun && (bundle->version == 0 || bundle->version > NEWEST_VERSION))
        return FAIL(error, STATUS_INVALID,
                    "unknown version %u of the compressed bundle format; this release of fixture "
                    "reads 1 to %d",
                    bundle->version, NEWEST_VERSION);
    if (method > 1)
        return FAIL(error, STATUS_INVALID,
                    "unknown compression method %u; this release of fixture reads zlib and zstd",
                    method);
    bundle->compression = method == 0 ? COMPRESSION_ZLIB : COMPRESSION_ZSTD;

    const uint64_t total = bundle->version > 1 ? size_field(&cursor, bundle->version) : bytes.size;
    bundle->size = size_field(&cursor, bundle->version);
    bundle->hash = cursor_u64(&cursor);
    if (cursor.overrun)
        return FAIL(error, STATUS_INVALID, "the compressed bundle is cut short within its header");
    if (total > bytes.size)
        return FAIL(error, STATUS_INVALID,
                    "the compressed bundle is cut short: it has %" PRIu64 " of its %" PRIu64
                    " bytes; copy or download it again",
                    bytes.size, total);
    if (!bytes_slice(bytes, cursor.offset, total - cursor.offset, &bundle->payload))
        return FAIL(error, STATUS_INVALID,
                    "the compressed bundle is damaged: its size is less than its header's");
    if (bundle->size > (uint64_t)LARGEST_BUNDLE_GIB << 30)
        return FAIL(error, STATUS_INVALID,
                    "the compressed bundle claims to hold %" PRIu64
                    " bytes, and the limit is %d GiB",
                    bundle->size, LARGEST_BUNDLE_GIB);
    return bundle->version > 1 || measure_stream(container, bundle, error);
}

static bool read_u64(PayloadReader *reader, uint64_t *value, Error *error)
{
    uint8_t field[sizeof *value];
    if (!payload_reader_read(reader, field, sizeof field, error))
        return false;
    *value = cursor_u64(&(Cursor){{field, sizeof field}});
    return true;
}

static bool add_code(Container *container, DeviceCode code, const char *id, Error *error)
{
    if (code.size == 0 || string_starts_with(id, "host-"))
        return true;
    const bool is_amd = strstr(id, "-amdgcn-") || strstr(id, "-amdgpu");
    if (!is_amd || !target_parse_isa(id, &code.target)) {
        if (!container->absence)
            container->absence = arena_printf(&container->arena,
                                              "its bundle holds %s, which is no AMD GPU code", id);
        return true;
    }
    if (container->codes.count == MOST_CODES)
        return FAIL(error, STATUS_INVALID, "it holds more code objects than the limit of %d",
                    MOST_CODES);
    code.id = arena_string(&container->arena, id);
    LIST_ADD(&container->arena, &container->codes, code);
    return true;
}

/* Raises `*end` to the end of the entry's contents. */
static bool read_entry(Container *container, const OffloadBundle *bundle, PayloadReader *reader,
                       uint64_t *end, Error *error)
{
    DeviceCode code = {.bundle = bundle};
    char id[LONGEST_ID + 1] = {0};
    uint64_t id_size = 0;
    if (!read_u64(reader, &code.offset, error) || !read_u64(reader, &code.size, error) ||
        !read_u64(reader, &id_size, error))
        return false;
    if (id_size > LONGEST_ID)
        return FAIL(error, STATUS_INVALID,
                    "the offload bundle is damaged: an entry's name has %" PRIu64
                    " bytes, and the limit is %d",
                    id_size, LONGEST_ID);
    if (!payload_reader_read(reader, id, id_size, error))
        return false;
    if (code.size == 0)
        return true;
    if (code.offset > bundle->size || code.size > bundle->size - code.offset)
        return FAIL(error, STATUS_INVALID,
                    "the offload bundle is cut short: it has %" PRIu64
                    " bytes, but %s takes %" PRIu64 " from byte %" PRIu64
                    "; copy or download it again",
                    bundle->size, id, code.size, code.offset);
    *end = MAX(*end, code.offset + code.size);
    return add_code(container, code, id, error);
}

static bool read_table(Container *container, const OffloadBundle *bundle, uint64_t *end,
                       Error *error)
{
    AUTO(PayloadReader) reader = {0};
    char magic[sizeof plain_magic] = {0};
    uint64_t count = 0;
    payload_reader_open(&reader, container, bundle);
    if (!payload_reader_read(&reader, magic, strlen(plain_magic), error))
        return false;
    if (!string_equal(magic, plain_magic))
        return FAIL(error, STATUS_INVALID,
                    "the compressed data is damaged, or is not a binary offload bundle");
    if (!read_u64(&reader, &count, error))
        return false;
    if (count > MOST_ENTRIES)
        return FAIL(error, STATUS_INVALID,
                    "the offload bundle is damaged: it claims %" PRIu64
                    " entries, and the limit is %d",
                    count, MOST_ENTRIES);
    for (; count > 0; count--)
        if (!read_entry(container, bundle, &reader, end, error))
            return false;
    *end = MAX(*end, reader.position);
    return true;
}

bool offload_read(Container *container, Bytes bytes, uint64_t *stored_size, Error *error)
{
    OffloadBundle *const bundle = ARENA_NEW(&container->arena, OffloadBundle, 1);
    *bundle = (OffloadBundle){
        .offset = (uint64_t)(bytes.data - container->bytes.data),
        .payload = bytes,
        .size = bytes.size,
    };
    const bool compressed = bytes_start_with(bytes, compressed_magic);
    uint64_t end = 0;
    if ((compressed && !read_compressed_header(container, bytes, bundle, error)) ||
        !read_table(container, bundle, &end, error))
        return false;
    if (!compressed)
        bundle->size = bundle->payload.size = end;
    *stored_size = (uint64_t)(bundle->payload.data - bytes.data) + bundle->payload.size;
    return true;
}

/* "CCOB" may occur inside a payload, so each bundle is found by the size of the one before. */
bool offload_read_all(Container *container, Bytes bytes, Error *error)
{
    for (uint64_t offset = 0, size = 1; offset < bytes.size; offset += size) {
        const Bytes rest = {bytes.data + offset, bytes.size - offset};
        const ptrdiff_t place = rest.data - container->bytes.data;
        size = 1;
        if (rest.data[0] == 0)
            continue;
        if (!is_offload_bundle(rest))
            return FAIL(error, STATUS_INVALID,
                        "it is damaged: what starts at byte %td is not an offload bundle", place);
        if (!offload_read(container, rest, &size, error))
            return place == 0 ? false : FAIL_WITHIN(error, "at byte %td", place);
    }
    return true;
}
