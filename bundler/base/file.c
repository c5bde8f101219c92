#include "base/file.h"

#include "base/interrupt.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

/* Small enough to stay in the processor's cache between the read and its use. */
enum { PIECE_SIZE = 256 * 1024 };

void Fd_cleanup(Fd *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_open(const char *path, Fd *fd, uint64_t *size, Error *error)
{
    struct stat status;
    *fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (*fd < 0 || fstat(*fd, &status) != 0) {
        const bool absent = errno == ENOENT || errno == ENOTDIR || errno == ELOOP;
        return FAIL_ERRNO(error, absent ? STATUS_INVALID : STATUS_UNABLE, "cannot open %s", path);
    }
    if (!S_ISREG(status.st_mode)) {
        Fd_cleanup(fd);
        return FAIL(error, STATUS_INVALID, "%s is %s", path,
                    S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a regular file");
    }
    if (size)
        *size = (uint64_t)status.st_size;
    return true;
}

bool stream_open(const char *path, Fd *fd, Error *error)
{
    struct statfs home;
    if (statfs(path, &home) != 0 || home.f_type != PIPEFS_MAGIC)
        return file_open(path, fd, NULL, error);
    *fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return *fd >= 0 || FAIL_ERRNO(error, STATUS_UNABLE, "cannot open %s", path);
}

/* A read from an idle pipe would not notice Ctrl-C. */
static bool await_input(Fd fd, Error *error)
{
    enum { PATIENCE_MS = 100 };
    struct pollfd watched = {.fd = fd, .events = POLLIN};
    do {
        if (!interrupt_check(error))
            return false;
    } while (poll(&watched, 1, PATIENCE_MS) == 0);
    return true;
}

bool fd_read(Fd fd, const char *name, void *buffer, size_t size, size_t *got, Error *error)
{
    *got = 0;
    while (*got < size) {
        if (!await_input(fd, error))
            return false;
        const ssize_t count = read(fd, (char *)buffer + *got, size - *got);
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (errno != EINTR && errno != EAGAIN)
            return FAIL_ERRNO(error, STATUS_UNABLE, "cannot read %s", name);
    }
    return true;
}

bool fd_write(Fd fd, const char *name, Bytes bytes, Error *error)
{
    for (uint64_t done = 0; done < bytes.size;) {
        if (!interrupt_check(error))
            return false;
        const ssize_t count = write(fd, bytes.data + done, bytes.size - done);
        if (count >= 0)
            done += (uint64_t)count;
        else if (errno != EINTR)
            return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", name);
    }
    return true;
}

bool file_read(Arena *arena, const char *path, uint64_t limit, Bytes *bytes, Error *error)
{
    AUTO(Fd) fd = -1;
    uint64_t size = 0;
    if (!file_open(path, &fd, &size, error))
        return false;
    if (size > limit)
        return FAIL(error, STATUS_INVALID, "%s has %s, and the limit is %" PRIu64 " bytes", path,
                    size_text(arena, size), limit);

    uint8_t *const data = ARENA_NEW(arena, uint8_t, size + 1);
    size_t got = 0;
    if (!fd_read(fd, path, data, size, &got, error))
        return false;
    *bytes = (Bytes){data, got};
    return true;
}

void Mapping_cleanup(Mapping *mapping)
{
    if (mapping->bytes.size > 0)
        munmap((void *)(uintptr_t)mapping->bytes.data, mapping->bytes.size);
    *mapping = (Mapping){0};
}

bool file_map(const char *path, Mapping *mapping, Error *error)
{
    AUTO(Fd) fd = -1;
    uint64_t size = 0;
    if (!file_open(path, &fd, &size, error))
        return false;
    const void *const data = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : "";
    if (data == MAP_FAILED)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot map %s", path);
    mapping->bytes = (Bytes){data, size};
    return true;
}

void mapping_release(const Mapping *mapping, Bytes part)
{
    const uintptr_t page = (uintptr_t)getpagesize();
    const uintptr_t first = (uintptr_t)mapping->bytes.data;
    const uintptr_t start = (uintptr_t)part.data / page * page;
    const uintptr_t end = ((uintptr_t)part.data + part.size) / page * page;
    if (start >= first && start < end && end <= first + mapping->bytes.size)
        madvise((void *)start, end - start, MADV_DONTNEED);
}

bool file_stream(const char *path, Sink sink, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Fd) fd = -1;
    uint64_t size = 0;
    if (!file_open(path, &fd, &size, error))
        return false;

    const size_t capacity = MIN(size + 1, (uint64_t)PIECE_SIZE);
    uint8_t *const piece = ARENA_NEW(&arena, uint8_t, capacity);
    for (size_t got = capacity; got == capacity;)
        if (!fd_read(fd, path, piece, capacity, &got, error) ||
            !sink.write(sink.context, (Bytes){piece, got}, error))
            return false;
    return true;
}
