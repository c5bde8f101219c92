/* Writing files. A file is written under a temporary name beside its own and then renamed, so
 * that no partial file ever has a final name. */
#pragma once

#include "base/file.h"

#include <sys/types.h>

/* The umask narrows a mode, unless MODE_EXACT is added to it. */
enum { MODE_FILE = 0644, MODE_PROGRAM = 0755, MODE_OUTPUT = 0666, MODE_EXACT = 1 << 16 };

/* Start it as `{0}`. Unless it was committed, clean-up removes it. */
typedef struct {
    Arena arena;
    const char *path;      /* the final name */
    const char *temporary; /* the name until then; NULL when there is no file */
    Fd fd;
} Draft;
void Draft_cleanup(Draft *draft);

/* Fails, with STATUS_INVALID, for a name that no draft can take: a folder's, a device's or a
 * stream's. draft_open asks this too; ask it first where long work comes between. */
MUST_CHECK bool draft_check_name(const char *path, Error *error);
/* Makes the folders above `path`. */
MUST_CHECK bool draft_open(Draft *draft, const char *path, mode_t mode, Error *error);
MUST_CHECK bool draft_write(Draft *draft, Bytes bytes, Error *error);
Sink draft_sink(Draft *draft);
/* Gives the file its name, in place of an earlier file or link. */
MUST_CHECK bool draft_commit(Draft *draft, Error *error);
/* The same, but a name that is taken is an error. */
MUST_CHECK bool draft_commit_new(Draft *draft, Error *error);

/* Opens, writes and commits. */
MUST_CHECK bool file_write(const char *path, Bytes bytes, mode_t mode, Error *error);
