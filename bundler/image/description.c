#include "image/description.h"

#include "base/text.h"
#include "bundle/envelope.h"

enum { VALUE_LIMIT = 100 * 1000, INDEX_DEPTH_LIMIT = 4 };

const char *image_architecture(void)
{
#if defined(__x86_64__)
    return "amd64";
#elif defined(__aarch64__)
    return "arm64";
#elif defined(__powerpc64__)
    return "ppc64le";
#elif defined(__riscv)
    return "riscv64";
#else
    return "unknown";
#endif
}

bool image_document_parse(Bytes document, const char *name, Json *json, Error *error)
{
    return untrusted_json_parse(document, name, VALUE_LIMIT, json, error);
}

/* "linux/amd64", from an index's entry or a configuration. What it leaves out is as here. */
static const char *platform_text(Arena *arena, const json_t *platform)
{
    const char *const system = json_get_text(platform, "os");
    const char *const architecture = json_get_text(platform, "architecture");
    return arena_printf(arena, "%s/%s", system && *system ? system : "linux",
                        architecture && *architecture ? architecture : image_architecture());
}

static bool refuse_platforms(Arena *arena, Strings offered, Error *error)
{
    strings_sort_unique(&offered);
    return FAIL(error, STATUS_UNABLE, "it is for %s, and this machine is %s",
                offered.count > 0 ? strings_join(arena, offered, ", ") : "no platform",
                platform_text(arena, NULL));
}

/* A variant, such as amd64's v3, asks more of the processor, so the plainest is taken. */
bool image_choose_platform(const json_t *manifests, Digest *chosen, Error *error)
{
    AUTO(Arena) arena = {0};
    const json_t *best = NULL;
    Strings offered = {0};
    for (size_t i = json_array_size(manifests); i-- > 0;) {
        const json_t *const entry = json_array_get(manifests, i);
        const json_t *const platform = json_object_get(entry, "platform");
        const char *const text = platform_text(&arena, platform);
        if (!string_equal(text, "unknown/unknown"))
            LIST_ADD(&arena, &offered, text);
        if (string_equal(text, platform_text(&arena, NULL)) &&
            !json_object_get(entry, "artifactType") &&
            (!best || !json_get_text(platform, "variant")))
            best = entry;
    }
    if (!best)
        return refuse_platforms(&arena, offered, error);
    return oci_digest_parse(json_get_text(best, "digest"), chosen) ||
           FAIL(error, STATUS_UNTRUSTED, "its index names a manifest by no SHA-256 digest");
}

bool image_read_configuration(Arena *arena, Bytes configuration, ImageDescription *description,
                              Error *error)
{
    AUTO(Json) json = NULL;
    if (!image_document_parse(configuration, "its configuration", &json, error))
        return false;
    const json_t *const diff_ids = json_object_get(json_object_get(json, "rootfs"), "diff_ids");
    if (json_array_size(diff_ids) == 0)
        return FAIL(error, STATUS_UNTRUSTED,
                    "it is no container image, since its configuration lists no layer; a bundle "
                    "is fetched with `fixture pull`");
    Strings offered = {0};
    LIST_ADD(arena, &offered, platform_text(arena, json));
    if (!strings_contain(offered, platform_text(arena, NULL)))
        return refuse_platforms(arena, offered, error);

    *description = (ImageDescription){.id = digest_of(configuration)};
    const Strings variables = json_get_texts(arena, json_object_get(json, "config"), "Env");
    for (size_t i = 0; i < variables.count; i++)
        LIST_ADD(arena, &description->environment, arena_string(arena, variables.items[i]));
    for (size_t i = 0; i < json_array_size(diff_ids); i++) {
        ImageLayer layer = {0};
        if (!oci_digest_parse(json_string_value(json_array_get(diff_ids, i)), &layer.diff_id))
            return FAIL(error, STATUS_UNTRUSTED,
                        "its configuration names a layer by no SHA-256 digest");
        LIST_ADD(arena, &description->layers, layer);
    }
    return true;
}

static bool find_manifest(Bytes document, Documents documents, Json *manifest, Error *error)
{
    for (unsigned depth = 0; depth <= INDEX_DEPTH_LIMIT; depth++) {
        Json_cleanup(manifest);
        if (!image_document_parse(document, "its manifest", manifest, error))
            return false;
        const json_t *const manifests = json_object_get(*manifest, "manifests");
        Digest chosen;
        if (!manifests)
            return true;
        if (!image_choose_platform(manifests, &chosen, error) ||
            !documents.get(documents.context, chosen, true, &document, error))
            return false;
    }
    return FAIL(error, STATUS_UNTRUSTED, "its indexes are nested more than %d deep",
                INDEX_DEPTH_LIMIT);
}

bool image_describe(Arena *arena, Bytes top, Documents documents, ImageDescription *description,
                    Error *error)
{
    AUTO(Json) manifest = NULL;
    Content content;
    Bytes configuration;
    if (!find_manifest(top, documents, &manifest, error))
        return false;
    if (json_object_get(manifest, "fsLayers"))
        return FAIL(error, STATUS_UNABLE,
                    "its manifest has Docker's retired schema 1; convert it with `skopeo copy`");
    if (!oci_descriptor_parse(json_object_get(manifest, "config"), &content))
        return FAIL(error, STATUS_UNTRUSTED, "its manifest names no configuration by SHA-256");
    if (!documents.get(documents.context, content.digest, false, &configuration, error) ||
        !image_read_configuration(arena, configuration, description, error))
        return false;

    const json_t *const layers = json_object_get(manifest, "layers");
    description->digest = digest_of(top);
    if (json_array_size(layers) != description->layers.count)
        return FAIL(error, STATUS_UNTRUSTED, "its manifest has %s, and its configuration %zu",
                    count_text(arena, json_array_size(layers), "layer"), description->layers.count);
    for (size_t i = 0; i < description->layers.count; i++)
        if (!oci_descriptor_parse(json_array_get(layers, i), &description->layers.items[i].blob))
            return FAIL(error, STATUS_UNTRUSTED, "layer %zu has no SHA-256 digest or no size",
                        i + 1);
    return true;
}
