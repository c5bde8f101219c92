#include "base/draft.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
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

bool draft_open(Draft *draft, const char *path, mode_t mode, Error *error)
{
    const char *const folder = path_parent(&draft->arena, path);
    if (!draft_check_name(path, error) || !folder_make(folder, error))
        return false;
    char *const temporary = arena_printf(&draft->arena, "%s/.fixture-draft-XXXXXX", folder);
    draft->fd = mkostemp(temporary, O_CLOEXEC);
    if (draft->fd < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);
    draft->path = arena_string(&draft->arena, path);
    draft->temporary = temporary;
    if (fchmod(draft->fd, mode) != 0)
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

bool draft_commit_new(Draft *draft, Error *error)
{
    if (!finish(draft, error))
        return false;
    if (link(draft->temporary, draft->path) != 0)
        return FAIL_ERRNO(error, errno == EEXIST ? STATUS_INVALID : STATUS_UNABLE,
                          "cannot create %s", draft->path);
    unlink(draft->temporary);
    draft->temporary = NULL;
    return true;
}

bool file_write(const char *path, Bytes bytes, mode_t mode, Error *error)
{
    AUTO(Draft) draft = {0};
    return draft_open(&draft, path, mode, error) && draft_write(&draft, bytes, error) &&
           draft_commit(&draft, error);
}
