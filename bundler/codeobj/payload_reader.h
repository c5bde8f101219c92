/* Reads an offload bundle, or a bare code object, in order, and decompresses it if need be.
 * Messages do not name the container. */
#pragma once

#include "codeobj/container.h"

/* Start it as `{0}`, and do not move it. */
typedef struct {
    Arena arena;
    const Container *container;
    Compression compression;
    uint64_t size;     /* that it must give */
    uint64_t position; /* bytes given so far */
    Bytes stored;      /* what has not been fetched yet */
    Bytes input;       /* fetched, and not decompressed yet */
    uint8_t *buffer;   /* behind `input`, when that comes from a file */
    bool ended;        /* the compressed stream has */
    struct ZSTD_DCtx_s *zstd;
    struct z_stream_s *zlib;
} PayloadReader;
void PayloadReader_cleanup(PayloadReader *reader);

/* A NULL bundle is the whole container. */
void payload_reader_open(PayloadReader *reader, const Container *container,
                         const OffloadBundle *bundle);
/* Gives exactly `size` bytes. */
MUST_CHECK bool payload_reader_read(PayloadReader *reader, void *buffer, uint64_t size,
                                    Error *error);
MUST_CHECK bool payload_reader_skip(PayloadReader *reader, uint64_t size, Error *error);
/* Skips the rest, and checks that a compressed stream ends just there. `*unused` is the number of
 * stored bytes that follow the stream. */
MUST_CHECK bool payload_reader_finish(PayloadReader *reader, uint64_t *unused, Error *error);
