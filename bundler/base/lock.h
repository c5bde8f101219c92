/* Locks on folders, between processes as well as threads. A lock ends with its descriptor. */
#pragma once

#include "base/file.h"

typedef enum { LOCK_SHARED, LOCK_EXCLUSIVE } LockKind;

/* Leaves `*lock` at -1 if another holds the folder, or it is gone. */
MUST_CHECK bool folder_try_lock(const char *path, LockKind kind, Fd *lock, Error *error);
/* Makes the folder if need be, and waits for it. A holder may remove it. `made` may be NULL. */
MUST_CHECK bool folder_lock(const char *path, LockKind kind, Fd *lock, bool *made, Error *error);

/* Whether an open folder is the one at `path`. */
bool folder_is_at(Fd folder, const char *path);
