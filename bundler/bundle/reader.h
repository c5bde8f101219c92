/* Reads a bundle in steps: the index, each member in turn, the end. Every message starts with the
 * bundle's name. */
#pragma once

#include "bundle/bundle.h"
#include "bundle/envelope.h"
#include "bundle/tar.h"

/* Start it as `{.fd = -1}`, and do not move it. */
typedef struct {
    Arena arena;
    const char *label; /* for messages */
    const Logger *logger;
    Fd fd;
    Decompressor input;
    TarReader tar;
    HashingCopier copier;

    Bytes index; /* the first member, as it is */
    Envelope envelope;
    Members members;
    size_t next;
    uint64_t done; /* bytes of members, for the progress line */
    uint64_t total;
} BundleReader;
void BundleReader_cleanup(BundleReader *reader);

/* Reads the index, holds it to `options->trust`, and fills all of the bundle but its tree and its
 * manifest's text. The bundle must outlive the reader. */
MUST_CHECK bool reader_open(BundleReader *reader, const char *path, const BundleOptions *options,
                            Bundle *bundle, Error *error);
/* Sends the next member to the sink. Its bytes can be trusted only once this has succeeded. */
MUST_CHECK bool reader_take_member(BundleReader *reader, Sink sink, Error *error);
/* After the last member: makes sure that nothing else follows. */
MUST_CHECK bool reader_finish(BundleReader *reader, Error *error);
