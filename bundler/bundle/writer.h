/* Writes a bundle in steps: the index, each member in turn, the end. */
#pragma once

#include "base/draft.h"
#include "bundle/bundle.h"
#include "bundle/envelope.h"
#include "bundle/leak.h"
#include "bundle/tar.h"

/* Start it as `{0}`, and do not move it. Unless it was committed, clean-up leaves no file. */
typedef struct {
    Draft draft;
    Compressor compressor;
    TarWriter tar;
    LeakScan scan;
    const char *member; /* the path of the one being written */
} BundleWriter;
void BundleWriter_cleanup(BundleWriter *writer);

typedef struct {
    const char *path;
    mode_t mode;
    const SigningKey *key; /* a member that holds it is STATUS_INVALID */
    unsigned threads;
} WriterOptions;

/* Refuses an index that a reader would refuse for its size. */
MUST_CHECK bool writer_open(BundleWriter *writer, WriterOptions options, const Envelope *envelope,
                            Error *error);
/* Gives the sink that takes the member's bytes. */
MUST_CHECK bool writer_start_member(BundleWriter *writer, const Member *member, Sink *sink,
                                    Error *error);
MUST_CHECK bool writer_commit(BundleWriter *writer, Error *error);
