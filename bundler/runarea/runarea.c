#include "runarea/runarea.h"

#include "base/bom.h"
#include "base/folder.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "codeobj/target.h"
#include "runarea/translation.h"

#include <string.h>

enum { LONGEST_LINE = 16 * 1024 };

static const char schema_family[] = "aorta.sanitizer_run_area/";
static const char known_schema[] = "aorta.sanitizer_run_area/0.1";
static const char code_object_prefix[] = "code_object:";

typedef struct {
    const char *file;
    const json_t *json;
    const json_t *digests;
    const char *recipes; /* the recipe's folder, to which the file's own paths are relative */
    const Logger *logger;
    bool knows_mount;
    Translation translation;
} Import;

bool run_area_recognise(const char *file)
{
    AUTO(Arena) arena = {0};
    Bytes text = {0};
    Error ignored = {0};
    if (string_equal(path_name(file), "env.json"))
        return true;
    if (!file_read(&arena, file, RUN_AREA_SIZE_LIMIT, &text, &ignored))
        return false;
    const char *const start = (const char *)bytes_without_bom(text).data;
    return start[strspn(start, " \t\r\n")] == '{' &&
           (strstr(start, schema_family) || strstr(start, "\"artifacts_not_published\""));
}

static bool need_text(const json_t *object, const char *key, const char **text, Error *error)
{
    *text = json_get_text(object, key);
    return *text || FAIL(error, STATUS_INVALID, "\"%s\" is missing, or is not text", key);
}

static bool need_array(const json_t *object, const char *key, const json_t **array, Error *error)
{
    *array = json_object_get(object, key);
    return json_is_array(*array) ||
           FAIL(error, STATUS_INVALID, "\"%s\" is missing, or is not a list", key);
}

/* One of the file's own paths, as a path in the checkout. */
static bool need_path(const Import *import, const json_t *object, const char **path, Error *error)
{
    const char *text = NULL;
    return need_text(object, "path", &text, error) &&
           translation_path(&import->translation,
                            path_join(import->translation.arena, import->recipes, text), path,
                            error);
}

/* What stands before the last `/landmark/` in an absolute path, or NULL. */
static const char *folder_above(Arena *arena, const char *path, const char *landmark)
{
    if (!path || path[0] != '/' || strlen(path) > TRANSLATION_TEXT_LIMIT)
        return NULL;
    const char *const needle = arena_printf(arena, "/%s/", landmark);
    const char *last = NULL;
    for (const char *at = strstr(path, needle); at; at = strstr(at + 1, needle))
        last = at;
    return last ? path_normalize(arena, arena_printf(arena, "/%.*s", (int)(last - path), path))
                : NULL;
}

/* A recipe at the checkout's top gives no folder to look for, but the program's path does. */
static const char *folder_above_artifact(const Import *import, const char *command)
{
    Arena *const arena = import->translation.arena;
    const json_t *const artifacts = json_object_get(import->json, "artifacts_not_published");
    for (size_t i = 0;
         command && strlen(command) <= TRANSLATION_TEXT_LIMIT && i < json_array_size(artifacts);
         i++) {
        const char *path = NULL;
        Error ignored = {0};
        if (need_path(import, json_array_get(artifacts, i), &path, &ignored) &&
            string_ends_with(command, arena_printf(arena, "/%s", path)))
            return folder_above(arena, arena_printf(arena, "%s/", command), path);
    }
    return NULL;
}

/* The file does not say where CI had its checkout, but its absolute paths show it. */
static const char *find_mount(const Import *import)
{
    Arena *const arena = import->translation.arena;
    const char *const command = json_get_text(import->digests, "command");
    const char *const guesses[] = {
        folder_above_artifact(import, command),
        folder_above(arena, command, import->recipes),
        folder_above(arena, json_get_text(import->digests, "hook"), ".sanitizer-nightly"),
        folder_above(arena, json_get_text(import->digests, "path"), ".sanitizer-nightly"),
    };
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        if (guesses[i])
            return guesses[i];
    }
    return NULL;
}

static bool read_heading(Import *import, Error *error)
{
    Translation *const translation = &import->translation;
    const char *const schema = json_get_text(import->json, "schema");
    if (!schema || !string_starts_with(schema, schema_family))
        return FAIL(error, STATUS_INVALID, "this is no run area; its \"schema\" should be \"%s\"",
                    known_schema);
    if (!string_equal(schema, known_schema))
        return FAIL(error, STATUS_INVALID,
                    "the schema \"%s\" is unknown to this version of fixture, which reads \"%s\"",
                    schema, known_schema);

    const char *recipe = NULL;
    Target target = {0};
    if (!need_text(import->json, "recipe", &recipe, error) ||
        !translation_path(translation, recipe, &recipe, error) ||
        !need_text(import->json, "target", &translation->target, error) ||
        !target_parse(translation->target, &target, error))
        return false;
    translation->target = arena_string(translation->arena, target_text(target).id);
    import->recipes = path_parent(translation->arena, recipe);
    import->digests = json_object_get(import->json, "digests");

    const char *const name = json_get_text(import->json, "case");
    const char *const mount = find_mount(import);
    translation->name = name && *name ? name : "run-area";
    translation->mount = mount ? mount : "/build";
    import->knows_mount = mount != NULL;
    return true;
}

static bool read_entry(Import *import, const json_t *entry, Error *error)
{
    Translation *const translation = &import->translation;
    const json_t *lines = NULL;
    const char *path = NULL;
    if (!need_path(import, entry, &path, error) || !need_array(entry, "commands", &lines, error))
        return FAIL_WITHIN(error, "in \"rebuild\"");

    const size_t first = translation->outputs.count;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *const line = json_string_value(json_array_get(lines, i));
        if (!line || strlen(line) > LONGEST_LINE)
            return FAIL(error, STATUS_INVALID,
                        "each command for %s must be text, within the limit of %d bytes", path,
                        LONGEST_LINE);
        if (!translation_add_line(translation, line, error))
            return FAIL(error, error->status, "cannot use a line for %s: %s\n    %s", path,
                        error->message, line);
    }

    const char *const what = json_get_text(entry, "what");
    Output *const named = map_get(&translation->by_path, path);
    if (named)
        named->about = what;
    /* An entry for a folder describes each file in it, unless that would repeat a long text. */
    const bool shared = !named && what && strlen(what) <= TRANSLATION_TEXT_LIMIT;
    for (size_t i = first; shared && i < translation->outputs.count; i++)
        translation->outputs.items[i]->about = what;
    return translation_end_lines(translation, error);
}

static bool read_digest(const json_t *value, Output *output, Error *error)
{
    output->artifact.published = value && !json_is_null(value);
    return !output->artifact.published ||
           (json_is_string(value) &&
            digest_parse(json_string_value(value), &output->artifact.sha256)) ||
           FAIL(error, STATUS_INVALID, "the digest of %s must be 64 hexadecimal digits, or null",
                output->path);
}

static bool read_artifact(Import *import, const json_t *artifact, Map *folders, Error *error)
{
    const Translation *const translation = &import->translation;
    const char *path = NULL;
    if (!need_path(import, artifact, &path, error))
        return FAIL_WITHIN(error, "in \"artifacts_not_published\"");

    const json_t *const digest = json_object_get(artifact, "sha256");
    Output *const output = map_get(&translation->by_path, path);
    if (output && output->listed)
        return FAIL(error, STATUS_INVALID, "\"artifacts_not_published\" lists %s twice", path);
    if (output) {
        output->listed = true;
        return read_digest(digest, output, error);
    }
    if (!map_has(folders, path))
        return FAIL(error, STATUS_INVALID, "no line under \"rebuild\" makes %s", path);
    return !json_is_string(digest) ||
           FAIL(error, STATUS_INVALID, "%s is a folder, and so cannot have a digest", path);
}

/* A folder's entry has no digest, but the objects in it have theirs under "digests". */
static bool read_object_digests(Import *import, Error *error)
{
    const Translation *const translation = &import->translation;
    Map made = {0};
    for (size_t i = 0; i < translation->outputs.count; i++) {
        Output *const output = translation->outputs.items[i];
        const char *const key =
            arena_printf(translation->arena, "%s%s", code_object_prefix, path_name(output->path));
        map_add(translation->arena, &made, key, NULL);
        if (!output->listed && !read_digest(json_object_get(import->digests, key), output, error))
            return false;
    }

    json_t *const digests = json_object_get(import->json, "digests");
    for (void *at = json_object_iter(digests); at; at = json_object_iter_next(digests, at)) {
        const char *const key = json_object_iter_key(at);
        if (translation->tables.root && string_starts_with(key, code_object_prefix) &&
            !map_has(&made, key))
            log_line(
                import->logger, LOG_WARNING,
                "%s has a digest for %s, which this checkout's table of shapes does not choose; "
                "is the checkout at the run's commit?",
                import->file, key + strlen(code_object_prefix));
    }
    return true;
}

static bool read_digests(Import *import, Error *error)
{
    const Translation *const translation = &import->translation;
    const json_t *artifacts = NULL;
    if (!need_array(import->json, "artifacts_not_published", &artifacts, error))
        return false;

    Map folders = {0};
    for (size_t i = 0; i < translation->outputs.count; i++)
        map_add(translation->arena, &folders,
                path_parent(translation->arena, translation->outputs.items[i]->path), NULL);
    for (size_t i = 0; i < json_array_size(artifacts); i++) {
        if (!read_artifact(import, json_array_get(artifacts, i), &folders, error))
            return false;
    }
    if (translation->outputs.count == 0)
        return FAIL(error, STATUS_INVALID, "it lists nothing to rebuild");
    return read_object_digests(import, error);
}

/* The file's name without its extension, and with a number where two would be the same. */
static const char *choose_name(Arena *arena, Map *taken, const char *path, size_t index)
{
    const char *const file = path_name(path) + strspn(path_name(path), ".-");
    const char *name = *file ? arena_copy(arena, file, strcspn(file, ".")) : "file";
    while (!map_add(arena, taken, name, NULL))
        name = arena_printf(arena, "%s-%zu", name, index + 1);
    return name;
}

static void finish_compiled(const Import *import, Output *output)
{
    const Translation *const translation = &import->translation;
    if (output->kind == FIXTURE_KERNEL)
        output->artifact.irreproducible =
            "CI compiled this --genco object to a random name, which clang hashes into the cuid, "
            "so its digest cannot be reproduced at all: even the same toolchain and source give "
            "another cuid";
    else if (!import->knows_mount)
        output->artifact.irreproducible = "the run area does not show where CI had its checkout, "
                                          "and that path gets into the bytes";

    if (output->targets.count == 1 && string_equal(output->targets.items[0], translation->target))
        output->targets.count = 0;
    translation_find_includes(translation, output);
    for (size_t i = 0; i < output->sources.count; i++) {
        if (!file_is_regular(
                path_join(translation->arena, translation->checkout, output->sources.items[i])))
            log_line(import->logger, LOG_WARNING,
                     "%s has no %s; is --root the checkout's top folder, at the run's commit?",
                     translation->checkout, output->sources.items[i]);
    }
}

static bool finish_outputs(Import *import, const char *wanted_target, RunArea *area, Error *error)
{
    Translation *const translation = &import->translation;
    Target target = {0};
    if (!target_parse(wanted_target ? wanted_target : translation->target, &target, error))
        return FAIL_WITHIN(error, "--target");
    const bool retargeted = !string_equal(target_text(target).id, translation->target);

    Map names = {0};
    for (size_t i = 0; i < translation->outputs.count; i++) {
        Output *const output = translation->outputs.items[i];
        output->artifact.fixture = choose_name(translation->arena, &names, output->path, i);
        if (output->kind != FIXTURE_TENSILE)
            finish_compiled(import, output);
        if (retargeted && output->targets.count == 0)
            output->artifact.irreproducible = arena_printf(
                translation->arena, "the digest is that of a build for %s, not for --target",
                translation->target);
        LIST_ADD(translation->arena, &area->artifacts, output->artifact);
    }
    translation->target = arena_string(translation->arena, target_text(target).id);
    return true;
}

static const char *copy_text(Arena *arena, const json_t *object, const char *key)
{
    const char *const text = json_get_text(object, key);
    return text ? arena_string(arena, text) : NULL;
}

/* A published file may name a registry's image, and no place on this machine. */
static const char *usable_image(const Import *import, const char *text)
{
    ImageName name;
    Error ignored;
    if (!text || !*text)
        return NULL;
    if (image_name_parse(import->translation.arena, text, &name, &ignored) &&
        name.kind == IMAGE_REGISTRY)
        return text;
    log_line(import->logger, LOG_WARNING,
             "ignoring the container_image \"%s\", which is no registry's reference", text);
    return NULL;
}

static bool read_area(Import *import, const char *target, RunArea *area, Error *error)
{
    Translation *const translation = &import->translation;
    const json_t *entries = NULL;
    if (!read_heading(import, error) || !need_array(import->json, "rebuild", &entries, error))
        return false;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (!read_entry(import, json_array_get(entries, i), error))
            return false;
    }
    if (!read_digests(import, error) || !finish_outputs(import, target, area, error))
        return false;

    area->container_image = copy_text(translation->arena, import->json, "container_image");
    translation->image = usable_image(import, area->container_image);
    area->text = translation_manifest_text(translation);
    area->commit = copy_text(translation->arena, import->json, "commit");
    const ManifestOptions options = {.root = translation->checkout};
    return manifest_parse(translation->arena, bytes_of_string(area->text), "imported.yaml",
                          &options, &area->manifest, error) ||
           FAIL_WITHIN(error, "it makes a faulty manifest");
}

bool run_area_load(Arena *arena, const char *file, const char *checkout, const char *target,
                   const Logger *logger, RunArea *area, Error *error)
{
    AUTO(Arena) scratch = {0};
    AUTO(Json) json = NULL;
    Bytes text = {0};
    if (!folder_exists(checkout))
        return FAIL(error, STATUS_INVALID, "--root: %s is not a folder; name the checkout",
                    checkout);
    if (!file_read(&scratch, file, RUN_AREA_SIZE_LIMIT, &text, error))
        return false;
    if (!json_parse(bytes_without_bom(text), file, &json, error))
        return FAIL(error, STATUS_INVALID,
                    "%s; a run area is JSON in UTF-8, so download it again and leave it unchanged",
                    error->message);

    *area = (RunArea){0};
    Import import = {
        .file = file, .json = json, .logger = logger, .translation = {arena, checkout}};
    return read_area(&import, target, area, error) || FAIL_WITHIN(error, "%s", file);
}
