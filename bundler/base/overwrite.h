/* What no output may overwrite, whichever command writes it and whatever the file is called. */
#pragma once

#include "base/error.h"

typedef enum { FILE_ORDINARY, FILE_PRIVATE_KEY, FILE_PUBLIC_KEY, FILE_LOCK } FileKind;

/* By its first bytes. What is absent, unreadable or no regular file is ordinary. */
FileKind file_kind(const char *path);

/* Whether a file of the kind `written` may take the place of what is at `path`. A public key or a
 * lock yields only to another, and a private key to nothing. A refusal is STATUS_INVALID. */
MUST_CHECK bool overwrite_check(const char *path, FileKind written, Error *error);
