#include "image/image.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "bundle/registry/content.h"
#include "image/assemble.h"
#include "image/docker_archive.h"
#include "image/layout.h"

#include <stdint.h>
#include <sys/stat.h>

/* Docker's, for an image that sets none. */
#define DEFAULT_PATH "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

void ToolchainImage_cleanup(ToolchainImage *image)
{
    ImageSlot_cleanup(&image->slot);
    Arena_cleanup(&image->arena);
}

/* Where an image's documents and layers come from. */
typedef struct {
    ToolchainImage *image;
    const char *key; /* the name under which the store knows what it last meant */
    bool pinned;     /* that name is the digest in `description` */
    ImageDescription description;
    Registry registry;
    ImageSlot spread; /* an archive's members */
} Origin;

static void Origin_cleanup(Origin *origin)
{
    Registry_cleanup(&origin->registry);
    ImageSlot_cleanup(&origin->spread);
}

static bool key_of_archive(Arena *arena, const ImageName *name, const char **key, Error *error)
{
    struct stat status;
    if (stat(name->path, &status) != 0)
        return FAIL_ERRNO(error, STATUS_INVALID, "cannot open %s", name->path);
    *key = arena_printf(arena, "%ju %ju %jd %jd.%ld %s", (uintmax_t)status.st_dev,
                        (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                        (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                        name->reference.tag ? name->reference.tag : "");
    return true;
}

/* All that can be learned without a registry and without reading a layer. */
static bool find_key(Origin *origin, Error *error)
{
    Arena *const arena = &origin->image->arena;
    const ImageName *const name = &origin->image->request.name;
    const RegistryReference *const reference = &name->reference;
    Digest *const digest = &origin->description.digest;
    if (name->kind == IMAGE_ARCHIVE)
        return key_of_archive(arena, name, &origin->key, error);
    if (name->kind == IMAGE_LAYOUT && !layout_find(name->path, reference->tag, digest, error))
        return false;
    origin->pinned = name->kind == IMAGE_LAYOUT || oci_digest_parse(reference->digest, digest);
    origin->key = origin->pinned ? oci_digest(arena, *digest)
                                 : arena_printf(arena, "%s/%s:%s", reference->host,
                                                reference->repository, reference->tag);
    return true;
}

/* Under --pull a tag is looked up again, since it may have moved. */
static bool is_known(Origin *origin)
{
    ToolchainImage *const image = origin->image;
    const ImageRequest *const request = &image->request;
    if (request->entered && origin->pinned)
        return true;
    if (!request->cache ||
        (request->name.kind == IMAGE_REGISTRY && !origin->pinned && request->pull))
        return false;
    return store_recall(request->cache, origin->key, &origin->description) &&
           (request->entered || slot_find(&image->slot, request->cache, origin->description.id));
}

static bool get_document(void *context, Digest digest, bool is_manifest, Bytes *document,
                         Error *error)
{
    Registry *const registry = context;
    return is_manifest ? registry_get_manifest(registry, oci_digest(&registry->arena, digest),
                                               document, error)
                       : registry_get_blob(registry, digest, document, error);
}

static bool describe_remote(Origin *origin, Error *error)
{
    const ImageRequest *const request = &origin->image->request;
    const RegistryReference *const reference = &request->name.reference;
    const char *const command = request->pull_command;
    if (!request->pull)
        return FAIL(error, STATUS_UNABLE, "%s with --pull%s%s",
                    request->entered ? "a record needs its digest; give that after @, or look it up"
                                     : "it is not in the cache; fetch it",
                    command ? ": " : "", command ? command : "");
    Bytes top;
    return registry_open(&origin->registry, reference, "pull", &request->registry, error) &&
           registry_get_manifest(&origin->registry,
                                 reference->digest ? reference->digest : reference->tag, &top,
                                 error) &&
           image_describe(&origin->image->arena, top, (Documents){get_document, &origin->registry},
                          &origin->description, error);
}

static bool describe(Origin *origin, Error *error)
{
    Arena *const arena = &origin->image->arena;
    const ImageRequest *const request = &origin->image->request;
    const Logger *const logger = request->registry.logger;
    ImageDescription *const description = &origin->description;
    switch (request->name.kind) {
    case IMAGE_REGISTRY:
        return describe_remote(origin, error);
    case IMAGE_LAYOUT:
        return layout_describe(arena, request->name.path, description->digest, description, error);
    case IMAGE_ARCHIVE:
        /* In the store, so that what a kill leaves is seen and pruned. */
        return slot_begin(&origin->spread, request->cache, digest_of(bytes_of_string(origin->key)),
                          logger, error) &&
               docker_archive_describe(arena, &request->name, slot_draft(&origin->spread), logger,
                                       description, error);
    default:
        return FAIL(error, STATUS_UNABLE,
                    "it is not in the cache, and a digest alone does not say where it is. Name a "
                    "copy with --image oci:DIR, --image docker-archive:FILE or --image "
                    "REPOSITORY@%s --pull",
                    origin->key);
    }
}

static const char *reference_of(const Origin *origin)
{
    Arena *const arena = &origin->image->arena;
    const ImageName *const name = &origin->image->request.name;
    const char *const digest = oci_digest(arena, origin->description.digest);
    return name->kind == IMAGE_REGISTRY ? registry_reference_pinned(arena, &name->reference, digest)
                                        : digest;
}

static void announce(const Origin *origin)
{
    ToolchainImage *const image = origin->image;
    const size_t count = origin->description.layers.count;
    const bool remote = image->request.name.kind == IMAGE_REGISTRY;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += origin->description.layers.items[i].blob.size;
    log_line(image->request.registry.logger, LOG_NOTE, "%s the image %s: %s%s%s",
             remote ? "pulling" : "unpacking", image->request.name.text,
             size > 0 ? size_text(&image->arena, size) : "", size > 0 ? " in " : "",
             count_text(&image->arena, count, "layer"));
}

static bool install(Origin *origin, Error *error)
{
    const ImageRequest *const request = &origin->image->request;
    const ImageDescription *const description = &origin->description;
    ImageSlot *const slot = &origin->image->slot;
    if (!slot_begin(slot, request->cache, description->id, request->registry.logger, error))
        return false;
    if (slot->root)
        return true;
    announce(origin);
    const Assembly assembly = {description, &origin->registry, slot->work, slot_draft(slot),
                               request->registry.logger};
    return image_assemble(&assembly, error) &&
           slot_end(slot, reference_of(origin), description->environment, error);
}

static bool obtain(ToolchainImage *image, Error *error)
{
    const ImageRequest *const request = &image->request;
    AUTO(Origin) origin = {image};
    if (!find_key(&origin, error))
        return false;
    if (!is_known(&origin)) {
        if (!request->cache)
            return FAIL(error, STATUS_UNABLE, "it needs a cache; set HOME or FIXTURE_CACHE");
        if (!describe(&origin, error) || (!request->entered && !install(&origin, error)))
            return false;
        const ImageDescription *const found = &origin.description;
        store_remember(request->cache, oci_digest(&image->arena, found->digest), found);
        if (!origin.pinned)
            store_remember(request->cache, origin.key, found);
    }
    image->reference = reference_of(&origin);
    return true;
}

static bool open_once(ToolchainImage *image, Error *error)
{
    Arena *const arena = &image->arena;
    const ImageName *const name = &image->request.name;
    const char *root = name->path;
    if (name->kind != IMAGE_ROOTFS) {
        if (!obtain(image, error))
            return false;
        root = image->slot.root;
    } else if (!folder_exists(root) || !path_resolve(arena, root, &root, error)) {
        return FAIL(error, STATUS_INVALID, "there is no folder %s", name->path);
    }
    if (image->request.entered)
        return true;

    Strings environment = {0};
    LIST_ADD(arena, &environment, DEFAULT_PATH);
    strings_add_all(arena, &environment, image->slot.environment);
    image->system =
        system_of_image(arena, string_equal(root, "/") ? "" : root, name->text, environment);
    return true;
}

bool image_open(ToolchainImage *image, Error *error)
{
    pthread_mutex_lock(&image->lock);
    if (!image->tried && open_once(image, &image->failure))
        image->failure.status = STATUS_OK;
    else if (!image->tried)
        ImageSlot_cleanup(&image->slot);
    image->tried = true;
    pthread_mutex_unlock(&image->lock);
    return image->failure.status == STATUS_OK ||
           FAIL(error, image->failure.status, "the image %s: %s", image->request.name.text,
                image->failure.message);
}
