#include "base/lock.h"

#include "base/folder.h"
#include "base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

bool folder_is_at(Fd folder, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(folder, &held) == 0 && stat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

bool folder_try_lock(const char *path, LockKind kind, Fd *lock, Error *error)
{
    *lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const bool locked =
        *lock >= 0 && flock(*lock, (kind == LOCK_SHARED ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0;
    if (!locked && errno != EWOULDBLOCK && errno != ENOENT)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot lock %s", path);
    if (!locked || !folder_is_at(*lock, path))
        Fd_cleanup(lock);
    return true;
}

bool folder_lock(const char *path, LockKind kind, Fd *lock, bool *made, Error *error)
{
    enum { RETRY_MS = 20 };
    while (interrupt_check(error)) {
        if (made && !folder_exists(path))
            *made = true;
        if (!folder_make(path, error) || !folder_try_lock(path, kind, lock, error))
            return false;
        if (*lock >= 0)
            return true;
        poll(NULL, 0, RETRY_MS);
    }
    return false;
}
