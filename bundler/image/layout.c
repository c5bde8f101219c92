#include "image/layout.h"

#include "base/draft.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/text.h"

#define TAG_ANNOTATION "org.opencontainers.image.ref.name"

static const char index_name[] = "index.json";
static const char marker_name[] = "oci-layout";

const char *layout_blob_path(Arena *arena, const char *folder, Digest digest)
{
    return arena_printf(arena, "%s/blobs/sha256/%s", folder, digest_text(digest).hex);
}

static bool read_index(const char *folder, Json *index, Error *error)
{
    AUTO(Arena) arena = {0};
    const char *const path = path_join(&arena, folder, index_name);
    Bytes text;
    if (!file_is_regular(path))
        return FAIL(error, STATUS_INVALID, "%s is no OCI layout: %s", folder,
                    folder_exists(folder) ? "it has no index.json; a tree of files is rootfs:DIR"
                                          : "there is no such folder");
    return file_read(&arena, path, IMAGE_DOCUMENT_LIMIT, &text, error) &&
           image_document_parse(text, path, index, error);
}

static const char *tag_of(const json_t *entry)
{
    return json_get_text(json_object_get(entry, "annotations"), TAG_ANNOTATION);
}

bool layout_find(const char *folder, const char *tag, Digest *digest, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Json) index = NULL;
    if (!read_index(folder, &index, error))
        return false;
    const json_t *const entries = json_object_get(index, "manifests");
    Strings tags = {0};
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (tag_of(json_array_get(entries, i)))
            LIST_ADD(&arena, &tags, tag_of(json_array_get(entries, i)));
    strings_sort_unique(&tags);
    if (!tag && tags.count > 0)
        tag = tags.count == 1 ? tags.items[0] : "latest";
    if (tag && !strings_contain(tags, tag))
        return FAIL(error, STATUS_INVALID, "it has no tag %s; its tags are: %s", tag,
                    tags.count > 0 ? strings_join(&arena, tags, ", ") : "none");

    AUTO(Json) tagged = allocated(json_array());
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (string_equal(tag_of(json_array_get(entries, i)), tag))
            json_array_append(tagged, json_array_get(entries, i));
    return image_choose_platform(tagged, digest, error);
}

typedef struct {
    Arena *arena;
    const char *folder;
} Layout;

static bool get_document(void *context, Digest digest, bool is_manifest, Bytes *document,
                         Error *error)
{
    (void)is_manifest;
    const Layout *const layout = context;
    const char *const path = layout_blob_path(layout->arena, layout->folder, digest);
    return file_read(layout->arena, path, IMAGE_DOCUMENT_LIMIT, document, error) &&
           (digest_equal(digest_of(*document), digest) ||
            FAIL(error, STATUS_UNTRUSTED, "%s does not have the digest in its name", path));
}

bool layout_describe(Arena *arena, const char *folder, Digest digest, ImageDescription *description,
                     Error *error)
{
    Layout layout = {arena, folder};
    Bytes top;
    if (!get_document(&layout, digest, true, &top, error) ||
        !image_describe(arena, top, (Documents){get_document, &layout}, description, error))
        return false;
    for (size_t i = 0; i < description->layers.count; i++) {
        ImageLayer *const layer = &description->layers.items[i];
        layer->file = layout_blob_path(arena, folder, layer->blob.digest);
    }
    return true;
}

bool layout_check_writable(const char *folder, Error *error)
{
    AUTO(Arena) arena = {0};
    Strings names = {0};
    if (file_is_regular(folder))
        return FAIL(error, STATUS_INVALID, "%s is a file, and an OCI layout is a folder", folder);
    if (folder_exists(folder) && !folder_list(&arena, folder, &names, error))
        return false;
    return names.count == 0 || strings_contain(names, marker_name) ||
           FAIL(error, STATUS_INVALID, "%s is no OCI layout, and holds %s; name a new folder",
                folder, names.items[0]);
}

bool layout_create(const char *folder, Error *error)
{
    AUTO(Arena) arena = {0};
    return layout_check_writable(folder, error) &&
           file_write(path_join(&arena, folder, marker_name),
                      bytes_of_string("{\"imageLayoutVersion\":\"1.0.0\"}"), MODE_OUTPUT, error);
}

bool layout_tag(const char *folder, const char *tag, Content manifest, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Fd) lock = -1;
    AUTO(Json) index = NULL;
    const char *const path = path_join(&arena, folder, index_name);
    if (!folder_lock(folder, LOCK_EXCLUSIVE, &lock, NULL, error) ||
        (file_is_regular(path) && !read_index(folder, &index, error)))
        return false;
    if (!json_is_object(index)) {
        Json_cleanup(&index);
        index = allocated(json_pack("{si ss}", "schemaVersion", 2, "mediaType", OCI_INDEX_TYPE));
    }

    const json_t *const earlier = json_object_get(index, "manifests");
    json_t *const entries = allocated(json_array());
    for (size_t i = 0; i < json_array_size(earlier); i++)
        if (!string_equal(tag_of(json_array_get(earlier, i)), tag))
            json_array_append(entries, json_array_get(earlier, i));
    json_t *const entry = oci_descriptor(&arena, OCI_MANIFEST_TYPE, manifest);
    json_object_set_new(entry, "annotations", json_pack("{so}", TAG_ANNOTATION, json_text(tag)));
    json_array_append_new(entries, entry);
    json_object_set_new(index, "manifests", entries);
    return file_write(path, bytes_of_string(json_format(&arena, index, JSON_COMPACT)), MODE_OUTPUT,
                      error);
}
