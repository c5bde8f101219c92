#include "codeobj/inflow.h"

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

void Inflow_cleanup(Inflow *inflow)
{
    ZSTD_freeDCtx(inflow->zstd);
    if (inflow->zlib)
        inflateEnd(inflow->zlib);
    Arena_cleanup(&inflow->arena);
    *inflow = (Inflow){0};
}

void inflow_open(Inflow *inflow, const Container *container, const OffloadBundle *bundle)
{
    inflow->container = container;
    inflow->compression = bundle ? bundle->compression : COMPRESSION_NONE;
    inflow->stored = bundle ? bundle->payload : container->bytes;
    inflow->size = bundle ? bundle->size : container->bytes.size;
    if (inflow->compression == COMPRESSION_ZSTD)
        inflow->zstd = allocated(ZSTD_createDCtx());
    if (inflow->compression == COMPRESSION_ZLIB) {
        z_stream *const stream = ARENA_NEW(&inflow->arena, z_stream, 1);
        inflow->zlib = allocated(inflateInit(stream) == Z_OK ? stream : NULL);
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

static bool fetch(Inflow *inflow, Error *error)
{
    if (inflow->input.size > 0 || inflow->stored.size == 0)
        return true;
    inflow->input = take(&inflow->stored, PIECE_SIZE);
    if (inflow->container->mapping.bytes.size == 0)
        return true;
    if (!inflow->buffer)
        inflow->buffer = ARENA_NEW(&inflow->arena, uint8_t, inflow->input.size);
    const Bytes part = inflow->input;
    inflow->input.data = inflow->buffer;
    return copy_stored(inflow->container, part, inflow->buffer, error);
}

static bool step_zstd(Inflow *inflow, ZSTD_outBuffer *out, Error *error)
{
    ZSTD_inBuffer in = {inflow->input.data, inflow->input.size, 0};
    const size_t result = ZSTD_decompressStream(inflow->zstd, out, &in);
    take(&inflow->input, in.pos);
    inflow->ended = result == 0;
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        return FAIL(error, STATUS_INVALID,
                    "the compressed bundle needs a zstd window over the limit of 128 MiB");
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return FAIL(error, STATUS_UNABLE, "there is not enough memory to decompress it");
    return !ZSTD_isError(result) ||
           FAIL(error, STATUS_INVALID, "the compressed bundle is damaged: zstd says \"%s\"",
                ZSTD_getErrorName(result));
}

static bool step_zlib(Inflow *inflow, ZSTD_outBuffer *out, Error *error)
{
    z_stream *const stream = inflow->zlib;
    stream->next_in = inflow->input.data;
    stream->avail_in = (uInt)inflow->input.size;
    stream->next_out = (uint8_t *)out->dst + out->pos;
    stream->avail_out = (uInt)MIN(out->size - out->pos, (size_t)INT_MAX);
    const int result = inflate(stream, Z_NO_FLUSH);
    take(&inflow->input, inflow->input.size - stream->avail_in);
    out->pos = (size_t)(stream->next_out - (uint8_t *)out->dst);
    inflow->ended = result == Z_STREAM_END;
    return result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR ||
           FAIL(error, STATUS_INVALID, "the compressed bundle is damaged: zlib says \"%s\"",
                stream->msg ? stream->msg : zError(result));
}

/* Fills `out`, unless the stream ends first. */
static bool decompress(Inflow *inflow, ZSTD_outBuffer *out, Error *error)
{
    while (out->pos < out->size && !inflow->ended) {
        if (!fetch(inflow, error))
            return false;
        const size_t before = out->pos;
        const bool starved = inflow->input.size == 0;
        if (!(inflow->zstd ? step_zstd(inflow, out, error) : step_zlib(inflow, out, error)))
            return false;
        if (starved && out->pos == before && !inflow->ended)
            return FAIL(error, STATUS_INVALID,
                        "the compressed bundle is cut short: its stream has no end");
    }
    return true;
}

static bool has_room(const Inflow *inflow, uint64_t size, Error *error)
{
    return size <= inflow->size - inflow->position ||
           FAIL(error, STATUS_INVALID, "the offload bundle is cut short after %" PRIu64 " bytes",
                inflow->size);
}

bool inflow_read(Inflow *inflow, void *buffer, uint64_t size, Error *error)
{
    if (!has_room(inflow, size, error))
        return false;
    inflow->position += size;
    if (inflow->compression == COMPRESSION_NONE)
        return copy_stored(inflow->container, take(&inflow->stored, size), buffer, error);

    ZSTD_outBuffer out = {buffer, size, 0};
    if (!decompress(inflow, &out, error))
        return false;
    return out.pos == size || FAIL(error, STATUS_INVALID,
                                   "the compressed bundle is damaged: it holds %" PRIu64
                                   " bytes, and its header says %" PRIu64,
                                   inflow->position - size + out.pos, inflow->size);
}

bool inflow_skip(Inflow *inflow, uint64_t size, Error *error)
{
    if (!has_room(inflow, size, error))
        return false;
    if (inflow->compression == COMPRESSION_NONE) {
        inflow->position += take(&inflow->stored, size).size;
        return true;
    }
    AUTO(Arena) arena = {0};
    const uint64_t capacity = MIN(size, (uint64_t)PIECE_SIZE);
    uint8_t *const discarded = ARENA_NEW(&arena, uint8_t, capacity);
    for (uint64_t done = 0; done < size; done += capacity)
        if (!interrupt_check(error) ||
            !inflow_read(inflow, discarded, MIN(capacity, size - done), error))
            return false;
    return true;
}

bool inflow_finish(Inflow *inflow, uint64_t *unused, Error *error)
{
    uint8_t extra = 0;
    ZSTD_outBuffer out = {&extra, sizeof extra, 0};
    if (!inflow_skip(inflow, inflow->size - inflow->position, error) ||
        (inflow->compression != COMPRESSION_NONE && !decompress(inflow, &out, error)))
        return false;
    *unused = inflow->input.size + inflow->stored.size;
    return out.pos == 0 || FAIL(error, STATUS_INVALID,
                                "the compressed bundle is damaged: it holds more than the %" PRIu64
                                " bytes that its header says",
                                inflow->size);
}
