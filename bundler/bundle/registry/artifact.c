#include "bundle/registry/artifact.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "bundle/bounds.h"
#include "bundle/envelope.h"

#define ARTIFACT_TYPE "application/vnd.fixture.bundle.v1"
#define LAYER_TYPE ARTIFACT_TYPE ".tar+zstd"

Bytes artifact_format(Arena *arena, const char *name, const char *id, Content layer)
{
    const Bytes empty = bytes_of_string(OCI_EMPTY_CONFIG);
    json_t *const config = oci_descriptor(arena, "application/vnd.oci.empty.v1+json",
                                          (Content){digest_of(empty), empty.size});
    /* The title is the file that `oras pull` writes. */
    json_t *const file = oci_descriptor(arena, LAYER_TYPE, layer);
    json_object_set_new(file, "annotations",
                        json_pack("{so}", "org.opencontainers.image.title",
                                  json_text(arena_printf(arena, "%s.tar.zst", path_name(name)))));
    AUTO(Json) manifest = allocated(
        json_pack("{si ss ss so s[o] s{so ss}}", "schemaVersion", 2, "mediaType", OCI_MANIFEST_TYPE,
                  "artifactType", ARTIFACT_TYPE, "config", config, "layers", file, "annotations",
                  "vnd.fixture.bundle.name", json_text(name), "vnd.fixture.bundle.id", id));
    return bytes_of_string(json_format(arena, manifest, JSON_COMPACT));
}

/* The only layer, or else the only one of our type. */
static const json_t *choose_layer(const json_t *layers)
{
    const json_t *chosen = NULL;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *const layer = json_array_get(layers, i);
        if (json_array_size(layers) == 1 ||
            string_equal(json_get_text(layer, "mediaType"), LAYER_TYPE)) {
            chosen = layer;
            count++;
        }
    }
    return count == 1 ? chosen : NULL;
}

bool artifact_find_layer(Bytes manifest, Content *layer, Error *error)
{
    AUTO(Json) json = NULL;
    if (!untrusted_json_parse(manifest, "its OCI manifest", BUNDLE_ENVELOPE_VALUE_LIMIT, &json,
                              error))
        return false;
    if (json_object_get(json, "manifests"))
        return FAIL(error, STATUS_UNTRUSTED, "not a bundle: it is an index of images");
    const json_t *const layers = json_object_get(json, "layers");
    const json_t *const chosen = choose_layer(layers);
    if (!chosen)
        return FAIL(error, STATUS_UNTRUSTED,
                    "not a bundle: it has %zu layers, and not exactly one of type %s",
                    json_array_size(layers), LAYER_TYPE);

    if (!oci_descriptor_parse(chosen, layer) || layer->size == 0)
        return FAIL(error, STATUS_UNTRUSTED, "its layer has no SHA-256 digest or no size");
    return layer->size <= BUNDLE_SIZE_LIMIT ||
           FAIL(error, STATUS_UNTRUSTED, "its layer is past the limit of 1 TB");
}
