#include "image/assemble.h"

#include "base/parallel.h"
#include "bundle/registry/content.h"
#include "image/unpack.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

/* One unpacks, and the rest are as many downloads as Docker makes at once. */
enum { THREADS = 4 };

typedef struct {
    const Assembly *assembly;
    Arena *arena;
    Error *error;
    pthread_mutex_t lock; /* over the error and the rest */
    const char **ready;   /* for each layer, its file once that has been checked */
    size_t next;          /* to be unpacked */
    bool unpacking;
    bool failed;
} Progress;

static const char *label_of(const Progress *progress, const char *verb, size_t index)
{
    return arena_printf(progress->arena, "%s layer %zu of %zu", verb, index + 1,
                        progress->assembly->description->layers.count);
}

static bool download(const Progress *progress, size_t index, const char *path, Error *error)
{
    const Content blob = progress->assembly->description->layers.items[index].blob;
    AUTO(Registry) registry = {0};
    AUTO(Fd) fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    const off_t had = fd >= 0 ? lseek(fd, 0, SEEK_END) : -1;
    if (had < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);
    Download rest = {fd,        path,          path,
                     blob.size, (uint64_t)had, label_of(progress, "pulling", index)};
    if (registry_open_beside(&registry, progress->assembly->registry, error) &&
        registry_download(&registry, blob.digest, &rest, error))
        return true;
    if (error->status != STATUS_UNTRUSTED)
        return false;
    /* What an earlier try left may be to blame. */
    return unlink(path) == 0 && had > 0 && download(progress, index, path, error);
}

static bool check_diff_id(const ImageLayer *layer, Digest found, Error *error)
{
    return digest_equal(found, layer->diff_id) ||
           FAIL(error, STATUS_UNTRUSTED,
                "it is not the layer that the image's configuration names");
}

static bool obtain(const Progress *progress, size_t index, const char **file, Error *error)
{
    const Assembly *const assembly = progress->assembly;
    const ImageLayer *const layer = &assembly->description->layers.items[index];
    Content found;
    *file = layer->file;
    if (!*file) {
        /* One blob may be several layers. */
        *file = arena_printf(progress->arena, "%s/%zu-%s", assembly->downloads, index + 1,
                             digest_text(layer->blob.digest).hex);
        return download(progress, index, *file, error);
    }
    if (digest_equal(layer->blob.digest, (Digest){0})) {
        const LayerFile whole = {*file, label_of(progress, "checking", index), assembly->logger};
        return layer_diff_id(whole, &found.digest, error) &&
               check_diff_id(layer, found.digest, error);
    }
    return file_digest(*file, &found, error) &&
           (digest_equal(found.digest, layer->blob.digest) ||
            FAIL(error, STATUS_UNTRUSTED, "%s does not have the digest in its name", *file));
}

/* The store knows an image by its configuration, so that must vouch for the files too. */
static bool unpack(const Progress *progress, size_t index, const char *path, Error *error)
{
    const Assembly *const assembly = progress->assembly;
    const LayerFile file = {path, label_of(progress, "unpacking", index), assembly->logger};
    Digest found;
    return layer_unpack(file, assembly->root, &found, error) &&
           check_diff_id(&assembly->description->layers.items[index], found, error);
}

/* Call it with the lock held. */
static void note_failure(Progress *progress, size_t index, const Error *error)
{
    if (!progress->failed)
        error_set(progress->error, error->status, "layer %zu: %s", index + 1, error->message);
    progress->failed = true;
}

/* Whoever finds the next layer ready unpacks it, so no thread ever waits for another. */
static void unpack_ready(Progress *progress)
{
    while (!progress->failed && !progress->unpacking && progress->ready[progress->next]) {
        const size_t index = progress->next++;
        const char *const file = progress->ready[index];
        Error error = {0};
        progress->unpacking = true;
        pthread_mutex_unlock(&progress->lock);
        const bool unpacked = unpack(progress, index, file, &error);
        pthread_mutex_lock(&progress->lock);
        progress->unpacking = false;
        if (!unpacked)
            note_failure(progress, index, &error);
    }
}

static void take_layer(void *context, size_t index)
{
    Progress *const progress = context;
    const char *file = NULL;
    Error error = {0};
    pthread_mutex_lock(&progress->lock);
    const bool wanted = !progress->failed;
    pthread_mutex_unlock(&progress->lock);
    const bool obtained = wanted && obtain(progress, index, &file, &error);

    pthread_mutex_lock(&progress->lock);
    if (obtained)
        progress->ready[index] = file;
    else
        note_failure(progress, index, &error);
    unpack_ready(progress);
    pthread_mutex_unlock(&progress->lock);
}

bool image_assemble(const Assembly *assembly, Error *error)
{
    AUTO(Arena) arena = {0};
    const size_t count = assembly->description->layers.count;
    Progress progress = {assembly, &arena, error, PTHREAD_MUTEX_INITIALIZER,
                         ARENA_NEW(&arena, const char *, count + 1)};
    parallel_for(count, THREADS, take_layer, &progress);
    return !progress.failed;
}
