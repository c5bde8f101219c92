#include "base/draft.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

void Draft_cleanup(Draft *draft)
{
    if (draft->temporary) {
        Fd_cleanup(&draft->fd);
        unlink(draft->temporary);
    }
    draft->path = draft->temporary = NULL;
    Arena_cleanup(&draft->arena);
}

/* /dev/stdout is such a link, and looks like a regular file while the output goes to one. */
static bool is_link_to_stream(const char *path)
{
    char target[sizeof "/proc/self/fd/"] = {0};
    return readlink(path, target, sizeof target - 1) > 0 && string_equal(target, "/proc/self/fd/");
}

/* A rename would replace a device or a pipe, and not write to it. */
bool draft_check_name(const char *path, Error *error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (string_ends_with(path, "/") || (exists && S_ISDIR(status.st_mode)))
        return FAIL(error, STATUS_INVALID, "cannot write %s: it is a folder; name a file", path);
    if ((exists && !S_ISREG(status.st_mode)) || is_link_to_stream(path))
        return FAIL(error, STATUS_INVALID, "cannot write %s: it is not a regular file", path);
    return true;
}

static Fd create(const char *path, mode_t mode)
{
    return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode & ACCESSPERMS);
}

/* mkstemp takes no mode, and so leaves no say to the umask or to a folder's default ACL. */
static const char *create_temporary(Draft *draft, const char *folder, mode_t mode)
{
    for (uint32_t number = (uint32_t)getpid();; number++) {
        (void)!getrandom(&number, sizeof number, GRND_NONBLOCK);
        const char *const name =
            arena_printf(&draft->arena, "%s/.fixture-draft-%06" PRIx32, folder, number & 0xffffff);
        draft->fd = create(name, mode);
        if (draft->fd >= 0 || errno != EEXIST)
            return draft->fd >= 0 ? name : NULL;
    }
}

bool draft_open(Draft *draft, const char *path, mode_t mode, Error *error)
{
    const char *const folder = path_parent(&draft->arena, path);
    if (!draft_check_name(path, error) || !folder_make(folder, error))
        return false;
    draft->path = arena_string(&draft->arena, path);
    draft->temporary = create_temporary(draft, folder, mode);
    if (!draft->temporary)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);
    if ((mode & MODE_EXACT) && fchmod(draft->fd, mode & ACCESSPERMS) != 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot set the mode of %s", path);
    return true;
}

bool draft_write(Draft *draft, Bytes bytes, Error *error)
{
    return fd_write(draft->fd, draft->path, bytes, error);
}

static bool write_piece(void *draft, Bytes piece, Error *error)
{
    return draft_write(draft, piece, error);
}

Sink draft_sink(Draft *draft)
{
    return (Sink){write_piece, draft};
}

/* Network file systems report a full disk as late as this. */
static bool finish(Draft *draft, Error *error)
{
    const Fd fd = draft->fd;
    draft->fd = -1;
    return close(fd) == 0 || FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", draft->path);
}

bool draft_commit(Draft *draft, Error *error)
{
    if (!finish(draft, error))
        return false;
    if (rename(draft->temporary, draft->path) != 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", draft->path);
    draft->temporary = NULL;
    return true;
}

/* For FAT, SMB and the like, which have no hard links: an empty file holds the name meanwhile. */
static bool rename_to_new(const Draft *draft)
{
    AUTO(Fd) holder = create(draft->path, S_IRUSR | S_IWUSR);
    if (holder < 0)
        return false;
    Fd_cleanup(&holder);
    if (rename(draft->temporary, draft->path) == 0)
        return true;
    const int cause = errno;
    unlink(draft->path);
    errno = cause;
    return false;
}

bool draft_commit_new(Draft *draft, Error *error)
{
    if (!finish(draft, error))
        return false;
    if (link(draft->temporary, draft->path) == 0)
        unlink(draft->temporary);
    else if (!rename_to_new(draft))
        return FAIL_ERRNO(error, errno == EEXIST ? STATUS_INVALID : STATUS_UNABLE,
                          "cannot create %s", draft->path);
    draft->temporary = NULL;
    return true;
}

bool file_write(const char *path, Bytes bytes, mode_t mode, Error *error)
{
    AUTO(Draft) draft = {0};
    return draft_open(&draft, path, mode, error) && draft_write(&draft, bytes, error) &&
           draft_commit(&draft, error);
}
