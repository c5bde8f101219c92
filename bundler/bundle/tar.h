/* A bundle's tar layer.
 *
 * libarchive writes the archive, and parses each header. The bytes between the headers are read
 * here, because libarchive would skip padding, a missing end marker and all that follows one. */
#pragma once

#include "bundle/compression.h"

typedef struct {
    const char *path;
    uint64_t size;
    mode_t mode;
} TarHeader;

/* Start it as `{0}`, and do not move it. */
typedef struct {
    struct archive *archive;
    Sink output;
    Error *error; /* of the call in progress, for libarchive's callback */
    bool output_failed;
} TarWriter;
void TarWriter_cleanup(TarWriter *writer);

MUST_CHECK bool tar_writer_open(TarWriter *writer, Sink output, Error *error);
/* The file's bytes then go to the sink. */
MUST_CHECK bool tar_write_header(TarWriter *writer, const TarHeader *header, Error *error);
Sink tar_writer_sink(TarWriter *writer);
MUST_CHECK bool tar_writer_finish(TarWriter *writer, Error *error);

/* Start it with its input. Faults in the archive are STATUS_UNTRUSTED. */
typedef struct {
    Decompressor *input;
    uint64_t offset; /* where the last header's file ends */
} TarReader;

/* Gives the next regular file, whose bytes the caller must then take from the input; any other
 * kind of member is a fault. `header->path` is NULL after a proper end with nothing behind it. */
MUST_CHECK bool tar_read_header(TarReader *reader, Arena *arena, TarHeader *header, Error *error);
