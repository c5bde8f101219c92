/* From a file, or from its text, to a Manifest. */
#include "manifest/manifest.h"

#include "base/path.h"
#include "base/text.h"
#include "manifest/reader.h"

enum { SCHEMA = 1 };

/* It comes before all else, since a newer manifest may well have keys that we do not know. */
static bool check_schema(Field top, Error *error)
{
    const Field field = field_get(top, "schema");
    uint64_t schema = SCHEMA;
    if (!field_u64(field, 1, UINT64_MAX, &schema, error))
        return field_mismatch(field, "1", error);
    return schema == SCHEMA ||
           FAIL_AT(error, field.node->position,
                   "schema %s is newer than this version of fixture, which reads schema %d; "
                   "upgrade fixture",
                   field.node->text, SCHEMA);
}

/* The root is a folder that holds the manifest, so `..` is all that it takes to name it. Any other
 * spelling would tie the manifest to one checkout, and fail in an unpacked bundle. */
static bool read_levels_up(Arena *arena, Field field, size_t *levels, Error *error)
{
    const char *text = ".";
    if (!field_line(field, &text, error))
        return false;
    const Strings steps = strings_split(arena, path_normalize(arena, text), "/");
    bool only_up = text[0] != '/';
    *levels = 0;
    for (size_t i = 0; i < steps.count; i++) {
        if (string_equal(steps.items[i], ".."))
            ++*levels;
        else if (!string_equal(steps.items[i], "."))
            only_up = false;
    }
    return only_up ||
           field_mismatch(field, "a folder that the manifest lies inside: ., .., ../.. and so on",
                          error);
}

/* `location` is the manifest's absolute name, or else its name under the root that was given. */
static bool read_root(Reader *reader, Field top, const char *location, Error *error)
{
    Manifest *const manifest = reader->manifest;
    const Field field = field_get(top, "root");
    const Position position = (field.node ? field : top).node->position;
    size_t levels = 0;
    if (!read_levels_up(reader->arena, field, &levels, error))
        return false;

    const char *const top_folder = location[0] == '/' ? "/" : ".";
    const char *root = path_parent(reader->arena, location);
    for (; levels > 0; levels--) {
        if (string_equal(root, top_folder))
            return FAIL_AT(error, position, "\"root\" leads outside the tree that holds %s",
                           location);
        root = path_parent(reader->arena, root);
    }
    manifest->path = path_between(reader->arena, root, location);

    if (location[0] == '/')
        manifest->root = root;
    else if (!string_equal(root, "."))
        return FAIL_AT(error, position, "\"root\" must lead to the top of the tree that holds %s",
                       location);
    return true;
}

static bool read_probe(Reader *reader, Field field, AssemblerProbe *probe, Error *error)
{
    probe->position = field.node->position;
    if (!field_is(field, NODE_MAPPING))
        return field_line(field, &probe->instruction, error);
    return field_has_shape(field, SHAPE_PROBE, error) &&
           field_line(field_get(field, "instruction"), &probe->instruction, error) &&
           read_flags(&(RecipeReader){reader}, field_get(field, "flags"), &probe->flags, error);
}

/* A folder has no digest, so a manifest that named one would build other bytes on every machine. */
static bool read_image(Reader *reader, Field field, Error *error)
{
    ImageName *const image = &reader->manifest->toolchain.image;
    const char *text = "none";
    if (!field_line(field, &text, error))
        return false;
    if (!image_name_parse(reader->arena, text, image, error))
        return FAIL_WITHIN_AT(error, field.node->position);
    return image->kind != IMAGE_ROOTFS ||
           FAIL_AT(error, field.node->position,
                   "a rootfs: is one machine's folder; give it with --image");
}

static bool read_toolchain(Reader *reader, Field field, Error *error)
{
    enum { HIGHEST_MAJOR = 999 };
    ToolchainDemands *const demands = &reader->manifest->toolchain;
    const Field clang = field_get(field, "clang");
    const Field assembles = field_get(field, "assembles");
    if (!field_has_shape(field, SHAPE_TOOLCHAIN, error) || !field_is_list(assembles, error) ||
        !read_image(reader, field_get(field, "image"), error))
        return false;
    if (!field_u32(clang, 1, HIGHEST_MAJOR, &demands->clang, error))
        return field_mismatch(clang, "a major version, such as 22", error);
    if (clang.node)
        demands->clang_position = clang.node->position;

    for (size_t i = 0; i < field_count(assembles); i++) {
        AssemblerProbe probe = {0};
        if (!read_probe(reader, field_at(assembles, i), &probe, error))
            return false;
        LIST_ADD(reader->arena, &demands->assembles, probe);
    }
    return true;
}

static bool read_manifest(Arena *arena, Manifest *manifest, const char *location, Error *error)
{
    Reader reader = {arena, manifest};
    Field top = {0};
    if (manifest->text.size > MANIFEST_SIZE_LIMIT)
        return FAIL(error, STATUS_INVALID, "%s is larger than the limit of %d bytes",
                    manifest->file, MANIFEST_SIZE_LIMIT);
    if (manifest->options.root &&
        !path_resolve(arena, manifest->options.root, &manifest->root, error))
        return false;

    manifest->mount = "/build";
    return document_parse(arena, manifest->text, manifest->file, &top.node, error) &&
           check_schema(top, error) && field_has_shape(top, SHAPE_MANIFEST, error) &&
           field_line(field_get(top, "name"), &manifest->name, error) &&
           field_text(field_get(top, "about"), &manifest->about, error) &&
           field_bool(field_get(top, "sanitize"), &manifest->sanitize, error) &&
           read_root(&reader, top, location, error) &&
           read_mount(&reader, field_get(top, "mount"), error) &&
           read_manifest_targets(&reader, field_get(top, "target"), error) &&
           read_toolchain(&reader, field_get(top, "toolchain"), error) &&
           read_fixtures(&reader, field_get(top, "fixtures"), error) &&
           read_checks(&reader, field_get(top, "checks"), error) && check_claims(&reader, error);
}

static Manifest *manifest_new(Arena *arena, const char *file, const ManifestOptions *options)
{
    Manifest *const manifest = ARENA_NEW(arena, Manifest, 1);
    *manifest = (Manifest){.file = arena_string(arena, file), .options = *options};
    return manifest;
}

static bool locate(Arena *arena, const char *file, const char *root, const char **location,
                   Error *error)
{
    if (!path_resolve(arena, file, location, error))
        return false;
    if (!root)
        return true;
    if (!path_resolve(arena, root, &root, error))
        return false;
    if (!path_is_within(*location, root))
        return FAIL(error, STATUS_INVALID, "%s lies outside its root, %s", file, root);
    *location = path_between(arena, root, *location);
    return true;
}

bool manifest_load(Arena *arena, const char *file, const ManifestOptions *options,
                   const Manifest **manifest, Error *error)
{
    Manifest *const loaded = manifest_new(arena, file, options);
    const char *location = NULL;
    *manifest = loaded;
    return file_read(arena, file, MANIFEST_SIZE_LIMIT, &loaded->text, error) &&
           locate(arena, file, options->root, &location, error) &&
           read_manifest(arena, loaded, location, error);
}

bool manifest_parse(Arena *arena, Bytes text, const char *path, const ManifestOptions *options,
                    const Manifest **manifest, Error *error)
{
    if (!path_is_plain(path))
        return FAIL(error, STATUS_INVALID, "a manifest cannot lie at %s, outside its root", path);
    Manifest *const parsed = manifest_new(arena, path, options);
    parsed->text = text;
    *manifest = parsed;
    return read_manifest(arena, parsed, parsed->file, error);
}
