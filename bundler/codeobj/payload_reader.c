#include "codeobj/payload_reader.h"

#include "base/interrupt.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#define ZLIB_CONST
#include <zlib.h>

enum { PIECE_SIZE = 128 * 1024 };

void PayloadReader_cleanup(PayloadReader *reader)
{
    ZSTD_freeDCtx(reader->zstd);
    if (reader->zlib)
        inflateEnd(reader->zlib);
    Arena_cleanup(&reader->arena);
    *reader = (PayloadReader){0};
}

void payload_reader_open(PayloadReader *reader, const Container *container,
                         const OffloadBundle *bundle)
{
    reader->container = container;
    reader->compression = bundle ? bundle->compression : COMPRESSION_NONE;
    reader->stored = bundle ? bundle->payload : container->bytes;
    reader->size = bundle ? bundle->size : container->bytes.size;
    if (reader->compression == COMPRESSION_ZSTD)
        reader->zstd = allocated(ZSTD_createDCtx());
    if (reader->compression == COMPRESSION_ZLIB) {
        z_stream *const stream = ARENA_NEW(&reader->arena, z_stream, 1);
        reader->zlib = allocated(inflateInit(stream) == Z_OK ? stream : NULL);
    }
}

static Bytes take(Bytes *bytes, uint64_t size)
{
    const Bytes taken = {bytes->data, MIN(size, bytes->size)};
    *bytes = (Bytes){bytes->data + taken.size, bytes->size - taken.size};
    return taken;
}

/* A file is read and not touched through its mapping: that takes no memory, and one that shrinks
 * meanwhile gives an error, not a signal. */
static bool copy_stored(const Container *container, Bytes part, uint8_t *buffer, Error *error)
{
    if (container->mapping.bytes.size == 0) {
        memcpy(buffer, part.data, part.size);
        return true;
    }
    while (part.size > 0) {
        const ssize_t count =
            pread(container->fd, buffer, part.size, part.data - container->bytes.data);
        if (count < 0)
            return FAIL_ERRNO(error, STATUS_UNABLE, "cannot read it");
        if (count == 0)
            return FAIL(error, STATUS_UNABLE, "it changed while it was being read; try again");
        buffer += take(&part, (uint64_t)count).size;
    }
    return true;
}

static bool fetch(PayloadReader *reader, Error *error)
{
    if (reader->input.size > 0 || reader->stored.size == 0)
        return true;
    reader->input = take(&reader->stored, PIECE_SIZE);
    if (reader->container->mapping.bytes.size == 0)
        return true;
    if (!reader->buffer)
        reader->buffer = ARENA_NEW(&reader->arena, uint8_t, reader->input.size);
    const Bytes part = reader->input;
    reader->input.data = reader->buffer;
    return copy_stored(reader->container, part, reader->buffer, error);
}

static bool step_zstd(PayloadReader *reader, ZSTD_outBuffer *out, Error *error)
{
    ZSTD_inBuffer in = {reader->input.data, reader->input.size, 0};
    const size_t result = ZSTD_decompressStream(reader->zstd, out, &in);
    take(&reader->input, in.pos);
    reader->ended = result == 0;
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        return FAIL(error, STATUS_INVALID,
                    "the compressed bundle needs a zstd window over the limit of 128 MiB");
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return FAIL(error, STATUS_UNABLE, "there is not enough memory to decompress it");
    return !ZSTD_isError(result) ||
           FAIL(error, STATUS_INVALID, "the compressed bundle is damaged: zstd says \"%s\"",
                ZSTD_getErrorName(result));
}

static bool step_zlib(PayloadReader *reader, ZSTD_outBuffer *out, Error *error)
{
    z_stream *const stream = reader->zlib;
    stream->next_in = reader->input.data;
    stream->avail_in = (uInt)reader->input.size;
    stream->next_out = (uint8_t *)out->dst + out->pos;
    stream->avail_out = (uInt)MIN(out->size - out->pos, (size_t)INT_MAX);
    const int result = inflate(stream, Z_NO_FLUSH);
    take(&reader->input, reader->input.size - stream->avail_in);
    out->pos = (size_t)(stream->next_out - (uint8_t *)out->dst);
    reader->ended = result == Z_STREAM_END;
    return result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR ||
           FAIL(error, STATUS_INVALID, "the compressed bundle is damaged: zlib says \"%s\"",
                stream->msg ? stream->msg : zError(result));
}

/* Fills `out`, unless the stream ends first. */
static bool decompress(PayloadReader *reader, ZSTD_outBuffer *out, Error *error)
{
    while (out->pos < out->size && !reader->ended) {
        if (!fetch(reader, error))
            return false;
        const size_t before = out->pos;
        const bool starved = reader->input.size == 0;
        if (!(reader->zstd ? step_zstd(reader, out, error) : step_zlib(reader, out, error)))
            return false;
        if (starved && out->pos == before && !reader->ended)
            return FAIL(error, STATUS_INVALID,
                        "the compressed bundle is cut short: its stream has no end");
    }
    return true;
}

static bool has_room(const PayloadReader *reader, uint64_t size, Error *error)
{
    return size <= reader->size - reader->position ||
           FAIL(error, STATUS_INVALID, "the offload bundle is cut short after %" PRIu64 " bytes",
                reader->size);
}

bool payload_reader_read(PayloadReader *reader, void *buffer, uint64_t size, Error *error)
{
    if (!has_room(reader, size, error))
        return false;
    reader->position += size;
    if (reader->compression == COMPRESSION_NONE)
        return copy_stored(reader->container, take(&reader->stored, size), buffer, error);

    ZSTD_outBuffer out = {buffer, size, 0};
    if (!decompress(reader, &out, error))
        return false;
    return out.pos == size || FAIL(error, STATUS_INVALID,
                                   "the compressed bundle is damaged: it holds %" PRIu64
                                   " bytes, and its header says %" PRIu64,
                                   reader->position - size + out.pos, reader->size);
}

bool payload_reader_skip(PayloadReader *reader, uint64_t size, Error *error)
{
    if (!has_room(reader, size, error))
        return false;
    if (reader->compression == COMPRESSION_NONE) {
        reader->position += take(&reader->stored, size).size;
        return true;
    }
    AUTO(Arena) arena = {0};
    const uint64_t capacity = MIN(size, (uint64_t)PIECE_SIZE);
    uint8_t *const discarded = ARENA_NEW(&arena, uint8_t, capacity);
    for (uint64_t done = 0; done < size; done += capacity)
        if (!interrupt_check(error) ||
            !payload_reader_read(reader, discarded, MIN(capacity, size - done), error))
            return false;
    return true;
}

bool payload_reader_finish(PayloadReader *reader, uint64_t *unused, Error *error)
{
    uint8_t extra = 0;
    ZSTD_outBuffer out = {&extra, sizeof extra, 0};
    if (!payload_reader_skip(reader, reader->size - reader->position, error) ||
        (reader->compression != COMPRESSION_NONE && !decompress(reader, &out, error)))
        return false;
    *unused = reader->input.size + reader->stored.size;
    return out.pos == 0 || FAIL(error, STATUS_INVALID,
                                "the compressed bundle is damaged: it holds more than the %" PRIu64
                                " bytes that its header says",
                                reader->size);
}
