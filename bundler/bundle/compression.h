/* A bundle's zstd layer. It uses libzstd directly, because libarchive's filter accepts nested
 * compression and data after the end, and changes its thread count from version to version. */
#pragma once

#include "bundle/hashing_copier.h"

bool starts_as_zstd(Bytes head);

/* Start it as `{0}`. */
typedef struct {
    struct ZSTD_CCtx_s *state;
    uint8_t *buffer;
    Sink output;
} Compressor;
void Compressor_cleanup(Compressor *compressor);

/* The output does not depend on `threads`, which is at least 1. */
MUST_CHECK bool compressor_open(Compressor *compressor, unsigned threads, Sink output,
                                Error *error);
Sink compressor_sink(Compressor *compressor);
MUST_CHECK bool compressor_finish(Compressor *compressor, Error *error);

/* Start it as `{0}`. Faults in the stream are STATUS_UNTRUSTED. */
typedef struct {
    struct ZSTD_DCtx_s *state;
    Fd fd; /* borrowed */
    uint8_t *buffer;
    size_t buffered;
    size_t consumed;
    uint64_t read_so_far;
    bool in_frame;
    bool frame_gave_data;
    uint64_t idle; /* bytes consumed since data last came out */
    bool after_idle_frame;
} Decompressor;
void Decompressor_cleanup(Decompressor *decompressor);

void decompressor_open(Decompressor *decompressor, Fd fd);
/* `*got` is less than `size` only where the input has come to a proper end. */
MUST_CHECK bool decompressor_read(Decompressor *decompressor, void *buffer, size_t size,
                                  size_t *got, Error *error);
/* A supply for which an early end is a fault. */
Supply decompressor_supply(Decompressor *decompressor);
