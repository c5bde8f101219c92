/* Writes a bundle in steps: the index, each member in turn, the end. */
#pragma once

#include "base/draft.h"
#include "bundle/bundle.h"
#include "bundle/envelope.h"
#include "bundle/tar.h"

/* Start it as `{0}`, and do not move it. Unless it was committed, clean-up leaves no file. */
typedef struct {
    Draft draft;
    Compressor compressor;
    TarWriter tar;
} BundleWriter;
void BundleWriter_cleanup(BundleWriter *writer);

/* Refuses an index that a reader would refuse for its size. */
MUST_CHECK bool writer_open(BundleWriter *writer, const char *path, const Envelope *envelope,
                            unsigned threads, Error *error);
/* Gives the sink that takes the member's bytes. */
MUST_CHECK bool writer_start_member(BundleWriter *writer, const Member *member, Sink *sink,
                                    Error *error);
MUST_CHECK bool writer_commit(BundleWriter *writer, Error *error);
