#include "softgpu/hip/watch.h"

#include "softgpu/hip/runtime.h"

#include <sys/stat.h>

static bool is_same_file(const struct stat *watched, const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == watched->st_dev &&
           status.st_ino == watched->st_ino;
}

static bool has_bytes(const char *path, const struct stat *status, Bytes bytes)
{
    AUTO(Mapping) mapping = {0};
    Error ignored;
    return (uint64_t)status->st_size == bytes.size && file_map(path, &mapping, &ignored) &&
           bytes_equal(mapping.bytes, bytes);
}

void watch_log_load(const char *path, Bytes image, Bytes code)
{
    runtime_record(EVENT_LOADED, path ? path : "memory");
    for (size_t i = 0; i < runtime.watched.count; i++) {
        const char *watched = runtime.watched.items[i];
        struct stat status;
        if (stat(watched, &status) == 0 &&
            (is_same_file(&status, path) || has_bytes(watched, &status, image) ||
             has_bytes(watched, &status, code)))
            runtime_record(EVENT_WATCHED, watched);
    }
}
