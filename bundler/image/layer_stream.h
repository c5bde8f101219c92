/* A layer's file, read as the tar that it holds: plain, or under gzip, zstd, xz or bzip2. */
#pragma once

#include "base/digest.h"
#include "base/logger.h"

typedef struct {
    const char *path;
    const char *label; /* of its progress */
    const Logger *logger;
} LayerFile;

/* Start it as `{0}`. */
typedef struct {
    LayerFile file;
    struct archive *filter;
    Fd fd;
    uint64_t size;
    bool ended;
    Hasher hasher;
} LayerStream;
void LayerStream_cleanup(LayerStream *stream);

MUST_CHECK bool layer_stream_open(LayerStream *stream, LayerFile file, Error *error);
/* The piece is empty at the end, and lives until the next call. Damage is STATUS_UNTRUSTED. */
MUST_CHECK bool layer_stream_read(LayerStream *stream, Bytes *piece, Error *error);
/* Reads what is left, and gives the digest of the whole tar, by which a configuration knows it. */
MUST_CHECK bool layer_stream_finish(LayerStream *stream, Digest *diff_id, Error *error);

MUST_CHECK bool layer_diff_id(LayerFile file, Digest *diff_id, Error *error);
