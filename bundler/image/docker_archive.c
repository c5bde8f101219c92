#include "image/docker_archive.h"

#include "base/path.h"
#include "base/text.h"
#include "image/unpack.h"
#include "sandbox/system.h"

#include <string.h>

/* "ubuntu" and "docker.io/library/ubuntu:latest" are one name. */
static const char *full_name(Arena *arena, const char *name)
{
    RegistryReference parts;
    Error ignored;
    return registry_reference_parse(arena, name, &parts, &ignored) && parts.tag
               ? arena_printf(arena, "%s/%s:%s", parts.host, parts.repository, parts.tag)
               : name;
}

static bool choose_entry(const json_t *entries, const char *wanted, const json_t **chosen,
                         Error *error)
{
    AUTO(Arena) arena = {0};
    Strings all = {0};
    *chosen = !wanted && json_array_size(entries) == 1 ? json_array_get(entries, 0) : NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const Strings names = json_get_texts(&arena, json_array_get(entries, i), "RepoTags");
        strings_add_all(&arena, &all, names);
        for (size_t j = 0; wanted && j < names.count; j++)
            if (string_equal(full_name(&arena, names.items[j]), full_name(&arena, wanted)))
                *chosen = json_array_get(entries, i);
    }
    return *chosen ||
           FAIL(error, STATUS_INVALID,
                "it holds %s; name one as docker-archive:FILE:REPOSITORY:TAG, out of: %s",
                count_text(&arena, json_array_size(entries), "image"),
                strings_join(&arena, all, ", "));
}

/* Members are often links to one another. */
static bool find_member(Arena *arena, const System *members, const char *name, const char **file,
                        Error *error)
{
    *file = name ? system_file(arena, members, path_join(arena, "/", name)) : "";
    return file_is_regular(*file) ||
           FAIL(error, STATUS_UNTRUSTED, "it has no %s, so it is not what `docker save` writes",
                name ? name : "configuration");
}

static bool read_member(Arena *arena, const System *members, const char *name, Bytes *bytes,
                        Error *error)
{
    const char *file = NULL;
    return find_member(arena, members, name, &file, error) &&
           file_read(arena, file, IMAGE_DOCUMENT_LIMIT, bytes, error);
}

/* Its name is all that vouches for it: HEX.json, or blobs/sha256/HEX. */
static bool read_configuration(Arena *arena, const System *members, const char *name,
                               ImageDescription *description, Error *error)
{
    Bytes text;
    Digest named;
    if (!read_member(arena, members, name, &text, error))
        return false;
    const char *const stem = arena_copy(arena, path_name(name), strcspn(path_name(name), "."));
    if (digest_parse(stem, &named) && !digest_equal(named, digest_of(text)))
        return FAIL(error, STATUS_UNTRUSTED, "%s does not have the digest in its name", name);
    return image_read_configuration(arena, text, description, error);
}

bool docker_archive_describe(Arena *arena, const ImageName *name, const char *folder,
                             const Logger *logger, ImageDescription *description, Error *error)
{
    const System members = system_of_image(arena, folder, name->text, (Strings){0});
    AUTO(Json) entries = NULL;
    const json_t *entry = NULL;
    Digest whole;
    Bytes text;
    if (!layer_unpack((LayerFile){name->path, "reading the archive", logger}, folder, &whole,
                      error) ||
        !read_member(arena, &members, "manifest.json", &text, error) ||
        !image_document_parse(text, "manifest.json", &entries, error) ||
        !choose_entry(entries, name->reference.tag, &entry, error) ||
        !read_configuration(arena, &members, json_get_text(entry, "Config"), description, error))
        return false;

    const Strings layers = json_get_texts(arena, entry, "Layers");
    description->digest = description->id;
    if (layers.count != description->layers.count)
        return FAIL(error, STATUS_UNTRUSTED, "manifest.json has %s, and the configuration %zu",
                    count_text(arena, layers.count, "layer"), description->layers.count);
    for (size_t i = 0; i < layers.count; i++)
        if (!find_member(arena, &members, layers.items[i], &description->layers.items[i].file,
                         error))
            return false;
    return true;
}
