#include "bundle/compression.h"

#include <stdlib.h>
#include <sys/param.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    BUFFER_SIZE = 128 * 1024,
    LEVEL = 3,
    /* One thread hashes, and it cannot feed more compressors than these. Each costs memory. */
    THREAD_LIMIT = 3,
    /* 128 MiB: all that `zstd -d` itself takes without being asked. */
    WINDOW_LOG_LIMIT = 27,
    /* pzstd puts a skippable frame of this size before each real one. */
    IDLE_FRAME_LIMIT = 12,
    /* No block takes this much input to give its first byte. */
    IDLE_LIMIT = 4 * ZSTD_BLOCKSIZE_MAX,
};

bool starts_as_zstd(Bytes head)
{
    const uint32_t magic = cursor_u32(&(Cursor){.bytes = head});
    return magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

void Compressor_cleanup(Compressor *compressor)
{
    ZSTD_freeCCtx(compressor->state);
    free(compressor->buffer);
    *compressor = (Compressor){0};
}

bool compressor_open(Compressor *compressor, unsigned threads, Sink output, Error *error)
{
    ZSTD_CCtx *const state = allocated(ZSTD_createCCtx());
    *compressor = (Compressor){state, allocated(malloc(BUFFER_SIZE)), output};
    ZSTD_CCtx_setParameter(state, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(state, ZSTD_c_checksumFlag, 1);
    /* Any number of workers gives the same bytes, but none at all gives others. */
    const int workers = (int)MIN(threads, (unsigned)THREAD_LIMIT);
    return !ZSTD_isError(ZSTD_CCtx_setParameter(state, ZSTD_c_nbWorkers, workers)) ||
           FAIL(error, STATUS_UNABLE, "this libzstd was built without threads");
}

static bool compress(Compressor *compressor, Bytes bytes, ZSTD_EndDirective directive, Error *error)
{
    ZSTD_inBuffer input = {bytes.data, bytes.size, 0};
    size_t pending = 0;
    do {
        ZSTD_outBuffer output = {compressor->buffer, BUFFER_SIZE, 0};
        pending = ZSTD_compressStream2(compressor->state, &output, &input, directive);
        if (ZSTD_isError(pending))
            return FAIL(error, STATUS_UNABLE, "cannot compress: %s", ZSTD_getErrorName(pending));
        if (!compressor->output.write(compressor->output.context,
                                      (Bytes){compressor->buffer, output.pos}, error))
            return false;
    } while (directive == ZSTD_e_end ? pending > 0 : input.pos < input.size);
    return true;
}

static bool compress_piece(void *compressor, Bytes piece, Error *error)
{
    return compress(compressor, piece, ZSTD_e_continue, error);
}

Sink compressor_sink(Compressor *compressor)
{
    return (Sink){compress_piece, compressor};
}

bool compressor_finish(Compressor *compressor, Error *error)
{
    return compress(compressor, (Bytes){0}, ZSTD_e_end, error);
}

void Decompressor_cleanup(Decompressor *decompressor)
{
    ZSTD_freeDCtx(decompressor->state);
    free(decompressor->buffer);
    *decompressor = (Decompressor){0};
}

void decompressor_open(Decompressor *decompressor, Fd fd)
{
    decompressor->state = allocated(ZSTD_createDCtx());
    decompressor->buffer = allocated(malloc(BUFFER_SIZE));
    decompressor->fd = fd;
    ZSTD_DCtx_setParameter(decompressor->state, ZSTD_d_windowLogMax, WINDOW_LOG_LIMIT);
}

/* Says what a download that went wrong is likely to be. */
static bool refuse_start(Bytes head, Error *error)
{
    static const struct {
        const char *magic;
        const char *what;
    } known[] = {
        {"PK\x03\x04", "a zip archive; if CI wrapped the bundle in it, unzip it first"},
        {"\x1f\x8b", "compressed with gzip, not zstd"},
        {"\xfd\x37zXZ", "compressed with xz, not zstd"},
        {"index.dsse.json", "a plain tar; compress it with zstd"},
        {"<", "a web page, perhaps a sign-in or error page"},
        {"version https://git-lfs", "a Git LFS pointer; run `git lfs pull`"},
    };
    const char *what = head.size == 0 ? "empty" : "not compressed with zstd";
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (bytes_start_with(head, known[i].magic))
            what = known[i].what;
    return FAIL(error, STATUS_UNTRUSTED, "not a bundle: it is %s", what);
}

static bool refill(Decompressor *decompressor, Error *error)
{
    decompressor->consumed = 0;
    if (!fd_read(decompressor->fd, "it", decompressor->buffer, BUFFER_SIZE, &decompressor->buffered,
                 error))
        return false;
    const Bytes piece = {decompressor->buffer, decompressor->buffered};
    if (decompressor->read_so_far == 0 && !starts_as_zstd(piece))
        return refuse_start(piece, error);
    decompressor->read_so_far += piece.size;
    return true;
}

static bool refuse_stream(size_t code, Error *error)
{
    switch (ZSTD_getErrorCode(code)) {
    case ZSTD_error_memory_allocation:
        return FAIL(error, STATUS_UNABLE, "there is not enough memory to decompress it");
    case ZSTD_error_prefix_unknown:
        return FAIL(error, STATUS_UNTRUSTED, "there is data after the end of the zstd stream");
    case ZSTD_error_frameParameter_windowTooLarge:
        return FAIL(error, STATUS_UNTRUSTED, "its zstd window is past the limit of 128 MiB");
    default:
        return FAIL(error, STATUS_UNTRUSTED, "it is damaged (zstd: %s)", ZSTD_getErrorName(code));
    }
}

/* Input that gives no output could carry anything, or go on for ever. */
static bool account(Decompressor *decompressor, size_t taken, size_t given, Error *error)
{
    decompressor->frame_gave_data |= given > 0;
    decompressor->idle = given > 0 ? 0 : decompressor->idle + taken;
    bool excessive = decompressor->idle > IDLE_LIMIT;
    if (!decompressor->in_frame) {
        const bool idle_frame = !decompressor->frame_gave_data;
        excessive |=
            idle_frame && (decompressor->after_idle_frame || decompressor->idle > IDLE_FRAME_LIMIT);
        decompressor->after_idle_frame = idle_frame;
        decompressor->frame_gave_data = false;
        decompressor->idle = 0;
    }
    return !excessive ||
           FAIL(error, STATUS_UNTRUSTED, "the zstd stream has data that is no part of the archive");
}

static bool check_end(const Decompressor *decompressor, Error *error)
{
    if (decompressor->in_frame)
        return FAIL(error, STATUS_UNTRUSTED,
                    "it is cut short, or has stray bytes at its end; download it again");
    return !decompressor->after_idle_frame ||
           FAIL(error, STATUS_UNTRUSTED, "there is data after the end of the zstd stream");
}

bool decompressor_read(Decompressor *decompressor, void *buffer, size_t size, size_t *got,
                       Error *error)
{
    for (*got = 0; *got < size;) {
        if (decompressor->consumed == decompressor->buffered && !refill(decompressor, error))
            return false;
        ZSTD_inBuffer input = {decompressor->buffer, decompressor->buffered,
                               decompressor->consumed};
        ZSTD_outBuffer output = {buffer, size, *got};
        const size_t wanted = ZSTD_decompressStream(decompressor->state, &output, &input);
        if (ZSTD_isError(wanted))
            return refuse_stream(wanted, error);
        if (input.size == 0 && output.pos == *got)
            return check_end(decompressor, error);

        decompressor->in_frame = wanted != 0;
        if (!account(decompressor, input.pos - decompressor->consumed, output.pos - *got, error))
            return false;
        decompressor->consumed = input.pos;
        *got = output.pos;
    }
    return true;
}

static bool read_exactly(void *decompressor, void *buffer, size_t size, Error *error)
{
    size_t got = 0;
    return decompressor_read(decompressor, buffer, size, &got, error) &&
           (got == size || FAIL(error, STATUS_UNTRUSTED, "the archive is cut short"));
}

Supply decompressor_supply(Decompressor *decompressor)
{
    return (Supply){read_exactly, decompressor};
}
