#include "image/publish.h"

#include "base/draft.h"
#include "base/text.h"
#include "bundle/registry/content.h"
#include "image/layout.h"

bool image_check_destination(const ImageName *destination, Error *error)
{
    if (destination->kind == IMAGE_LAYOUT)
        return layout_check_writable(destination->path, error);
    return destination->kind == IMAGE_REGISTRY ||
           FAIL(error, STATUS_INVALID,
                "an image is written to oci:DIR[:TAG] or to a registry's reference, not to %s",
                destination->text);
}

static bool copy_to_layout(const WrittenImage *written, const ImageName *destination, Error *error)
{
    AUTO(Arena) arena = {0};
    const Content blobs[] = {written->layer, written->configuration, written->manifest};
    const char *const tag = destination->reference.tag;
    if (!layout_create(destination->path, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(blobs); i++) {
        Content copied;
        if (!file_copy(layout_blob_path(&arena, written->folder, blobs[i].digest),
                       layout_blob_path(&arena, destination->path, blobs[i].digest), MODE_OUTPUT,
                       &copied, error))
            return false;
    }
    return layout_tag(destination->path, tag ? tag : "latest", written->manifest, error);
}

static bool push_blob(Registry *registry, const char *folder, Content blob, Error *error)
{
    AUTO(Fd) file = -1;
    bool moved = false;
    const HttpRequest upload = {.body.size = blob.size, .upload = &file};
    return file_open(layout_blob_path(&registry->arena, folder, blob.digest), &file, NULL, error) &&
           registry_put_blob(registry, upload, blob.digest, &moved, error);
}

static bool push(const WrittenImage *written, const RegistryReference *reference,
                 const RegistryOptions *options, Error *error)
{
    AUTO(Registry) registry = {0};
    Arena *const arena = &registry.arena;
    const char *const digest = oci_digest(arena, written->manifest.digest);
    Bytes manifest;
    if (reference->digest && !string_equal(reference->digest, digest))
        return FAIL(error, STATUS_INVALID, "the image has the digest %s, not %s", digest,
                    reference->digest);
    return file_read(arena, layout_blob_path(arena, written->folder, written->manifest.digest),
                     IMAGE_DOCUMENT_LIMIT, &manifest, error) &&
           registry_open(&registry, reference, "pull,push", options, error) &&
           push_blob(&registry, written->folder, written->layer, error) &&
           push_blob(&registry, written->folder, written->configuration, error) &&
           registry_put_manifest(&registry, reference->tag ? reference->tag : digest, manifest,
                                 error);
}

bool image_publish(const WrittenImage *written, const ImageName *destination,
                   const RegistryOptions *options, Error *error)
{
    return destination->kind == IMAGE_LAYOUT
               ? copy_to_layout(written, destination, error)
               : push(written, &destination->reference, options, error);
}
