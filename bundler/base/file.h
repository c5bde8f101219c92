/* Reading files. One that is absent or of the wrong kind is STATUS_INVALID; a caller for whom it
 * means something else sets another status. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

/* A descriptor. Start it as -1. */
typedef int Fd;
void Fd_cleanup(Fd *fd);

bool file_is_regular(const char *path);
/* Whether both names lead to one file that exists. */
bool file_is_same(const char *a, const char *b);

/* Opens a regular file, and refuses a folder, pipe or device without waiting on it. `size` may be
 * NULL. */
MUST_CHECK bool file_open(const char *path, Fd *fd, uint64_t *size, Error *error);

/* The same for what is read once, from start to end. It also takes a pipe that has no name, such as
 * a shell's <(COMMAND) or /dev/stdin: one with a name may never get a writer. */
MUST_CHECK bool stream_open(const char *path, Fd *fd, Error *error);

/* Fills the buffer; `*got` is less than `size` only at the end. `name` is for messages. */
MUST_CHECK bool fd_read(Fd fd, const char *name, void *buffer, size_t size, size_t *got,
                        Error *error);
MUST_CHECK bool fd_write(Fd fd, const char *name, Bytes bytes, Error *error);

/* A whole file of at most `limit` bytes. A NUL follows them, so text can be used as a string. */
MUST_CHECK bool file_read(Arena *arena, const char *path, uint64_t limit, Bytes *bytes,
                          Error *error);

/* A whole file of any size, mapped read-only. Start it as `{0}`. */
typedef struct {
    Bytes bytes;
} Mapping;
void Mapping_cleanup(Mapping *mapping);

MUST_CHECK bool file_map(const char *path, Mapping *mapping, Error *error);
/* Drops the pages under a part that has been read, so that one pass takes flat memory. The bytes
 * stay readable. */
void mapping_release(const Mapping *mapping, Bytes part);

/* Takes a stream piece by piece. */
typedef struct {
    bool (*write)(void *context, Bytes piece, Error *error);
    void *context;
} Sink;

/* Sends the whole file to the sink, in flat memory. */
MUST_CHECK bool file_stream(const char *path, Sink sink, Error *error);
