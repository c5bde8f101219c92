/* A record from JSON that anyone may have written. */
#include "record/record.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "manifest/image_name.h"

#include <limits.h>
#include <string.h>

#define MALFORMED(error, key, wanted)                                                              \
    FAIL((error), STATUS_INVALID, "\"%s\" must be %s", (key), (wanted))

static bool read_text(Arena *arena, const json_t *object, const char *key, const char **text,
                      Error *error)
{
    const char *const value = json_get_text(object, key);
    if (!value)
        return MALFORMED(error, key, "a string");
    *text = arena_string(arena, value);
    return true;
}

static bool read_flag(const json_t *object, const char *key, bool *flag, Error *error)
{
    const json_t *const value = json_object_get(object, key);
    *flag = json_is_true(value);
    return json_is_boolean(value) || MALFORMED(error, key, "true or false");
}

/* An absent list is an empty one. */
static bool read_list(const json_t *object, const char *key, const json_t **list, Error *error)
{
    *list = json_object_get(object, key);
    return !*list || json_is_array(*list) || MALFORMED(error, key, "a list");
}

static bool read_texts(Arena *arena, const json_t *object, const char *key, Strings *texts,
                       Error *error)
{
    const json_t *list = NULL;
    if (!read_list(object, key, &list, error))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *const text = json_string_value(json_array_get(list, i));
        if (!text)
            return MALFORMED(error, key, "a list of strings");
        LIST_ADD(arena, texts, arena_string(arena, text));
    }
    return true;
}

static bool read_digest(const json_t *object, const char *key, Digest *digest, Error *error)
{
    const char *const hex = json_get_text(object, key);
    return (hex && digest_parse(hex, digest)) || MALFORMED(error, key, "64 hexadecimal digits");
}

static bool read_content(const json_t *object, Content *content, Error *error)
{
    const json_t *const size = json_object_get(object, "size");
    if (!json_is_integer(size) || json_integer_value(size) < 0)
        return MALFORMED(error, "size", "a count of bytes");
    content->size = (uint64_t)json_integer_value(size);
    return read_digest(object, "sha256", &content->digest, error);
}

static bool check_plain(const char *path, Error *error)
{
    return (strlen(path) < PATH_MAX && path_is_plain(path)) ||
           FAIL(error, STATUS_INVALID, "the path \"%.200s\" is unsafe: it must stay in the root",
                path);
}

static bool read_absolute(Arena *arena, const json_t *object, const char *key, const char **path,
                          Error *error)
{
    if (!read_text(arena, object, key, path, error))
        return false;
    const char *const text = *path;
    return (text[0] == '/' && strlen(text) < PATH_MAX && (!text[1] || path_is_plain(text + 1))) ||
           MALFORMED(error, key, "an absolute path with no \".\" or \"..\" in it");
}

static bool read_files(Arena *arena, const json_t *object, const char *key, RecordFiles *files,
                       Error *error)
{
    const json_t *list = NULL;
    if (!read_list(object, key, &list, error))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *const row = json_array_get(list, i);
        RecordFile file = {0};
        if (!read_text(arena, row, "name", &file.name, error) ||
            !read_content(row, &file.content, error))
            return FAIL_WITHIN(error, "%s", key);
        if (i > 0 && strcmp(files->items[i - 1].name, file.name) >= 0)
            return MALFORMED(error, key, "in order of name, without repeats");
        LIST_ADD(arena, files, file);
    }
    return true;
}

static bool read_mode(const json_t *object, mode_t *mode, Error *error)
{
    const char *const text = json_get_text(object, "mode");
    *mode = string_equal(text, "0755") ? MODE_PROGRAM : MODE_FILE;
    return *mode == MODE_PROGRAM || string_equal(text, "0644") ||
           MALFORMED(error, "mode", "\"0644\" or \"0755\"");
}

static bool read_fixture(Arena *arena, const json_t *row, RecordFixture *fixture, Error *error)
{
    if (!read_text(arena, row, "kind", &fixture->kind, error) ||
        !read_text(arena, row, "path", &fixture->path, error) ||
        !check_plain(fixture->path, error) || !read_content(row, &fixture->content, error) ||
        !read_mode(row, &fixture->mode, error) ||
        !read_flag(row, "publish", &fixture->publish, error) ||
        !read_texts(arena, row, "command", &fixture->command, error) ||
        !read_files(arena, row, "inputs", &fixture->inputs, error) ||
        !read_files(arena, row, "outside", &fixture->outside, error))
        return false;
    for (size_t i = 0; i < fixture->inputs.count; i++)
        if (!check_plain(fixture->inputs.items[i].name, error))
            return false;
    if (record_is_command(fixture))
        return read_flag(row, "compiled", &fixture->compiled, error);
    const char *const program = fixture->command.count > 0 ? fixture->command.items[0] : NULL;
    fixture->compiled = string_equal(program, "hipcc") || string_equal(program, "clang");
    return true;
}

static bool read_fixtures(Arena *arena, const json_t *json, Record *record, Error *error)
{
    const json_t *const list = json_object_get(json, "fixtures");
    if (!json_is_array(list))
        return MALFORMED(error, "fixtures", "a list");

    AUTO(Arena) scratch = {0};
    Map paths = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *const row = json_array_get(list, i);
        RecordFixture *const fixture = ARENA_NEW(arena, RecordFixture, 1);
        if (!read_text(arena, row, "name", &fixture->name, error))
            return FAIL_WITHIN(error, "fixture %zu", i + 1);
        if (!read_fixture(arena, row, fixture, error))
            return FAIL_WITHIN(error, "fixture %s", fixture->name);
        if (!record_add(arena, record, fixture))
            return FAIL(error, STATUS_INVALID, "two fixtures are named %s", fixture->name);
        if (!map_add(&scratch, &paths, fixture->path, fixture))
            return FAIL(error, STATUS_INVALID, "two fixtures have the path %s", fixture->path);
    }
    return true;
}

static bool read_tool_files(Arena *arena, const json_t *object, const char *key, ToolRole role,
                            ToolFiles *files, Error *error)
{
    json_t *const digests = json_object_get(object, key);
    if (digests && !json_is_object(digests))
        return MALFORMED(error, key, "an object of names and digests");

    Strings names = {0};
    for (void *at = json_object_iter(digests); at; at = json_object_iter_next(digests, at))
        LIST_ADD(arena, &names, arena_string(arena, json_object_iter_key(at)));
    strings_sort_unique(&names);
    for (size_t i = 0; i < names.count; i++) {
        ToolFile file = {.name = names.items[i], .role = role};
        if (!read_digest(digests, file.name, &file.content.digest, error))
            return false;
        LIST_ADD(arena, files, file);
    }
    return true;
}

static bool read_group(Arena *arena, const json_t *group, Record *record, Error *error)
{
    static const ToolRole roles[] = {TOOL_PROGRAM, TOOL_DEVICE_LIBRARY, TOOL_HEADER, TOOL_LIBRARY};
    ToolFiles files = {0};
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (!read_tool_files(arena, group, tool_role_name(roles[i]), roles[i], &files, error))
            return false;

    AUTO(Arena) scratch = {0};
    Strings users = {0};
    if (!read_texts(&scratch, group, "by", &users, error))
        return false;
    strings_sort_unique(&users);
    for (size_t i = 0; i < users.count; i++) {
        RecordFixture *const fixture = map_get(&record->by_name, users.items[i]);
        if (!fixture)
            return FAIL(error, STATUS_INVALID, "\"by\" names %s, which is no fixture",
                        users.items[i]);
        LIST_ADD(arena, &fixture->used, files);
    }
    return true;
}

/* It may name nothing that can move, and no place on the reader's machine. */
static bool read_image(Arena *arena, const json_t *json, const char **image, Error *error)
{
    ImageName name;
    if (!json_object_get(json, "image"))
        return true;
    return (read_text(arena, json, "image", image, error) &&
            image_name_parse(arena, *image, &name, error) && name.reference.digest) ||
           MALFORMED(error, "image", "a reference by digest, or a digest");
}

static bool read_toolchain(Arena *arena, const json_t *json, Record *record, Error *error)
{
    RecordToolchain *const toolchain = &record->toolchain;
    const json_t *groups = NULL;
    if (!read_image(arena, json, &toolchain->image, error))
        return false;
    if (toolchain->image && !json_object_get(json, "location"))
        return true;
    if (!read_absolute(arena, json, "location", &toolchain->location, error) ||
        !read_text(arena, json, "hip", &toolchain->hip_version, error) ||
        !read_text(arena, json, "clang", &toolchain->clang_version, error) ||
        !read_tool_files(arena, json, "programs", TOOL_PROGRAM, &toolchain->programs, error) ||
        !read_list(json, "used", &groups, error))
        return false;
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (!read_group(arena, json_array_get(groups, i), record, error))
            return false;
    return true;
}

static bool check_format(const json_t *json, Error *error)
{
    const json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (format > RECORD_FORMAT)
        return FAIL(error, STATUS_UNABLE,
                    "it has format %" JSON_INTEGER_FORMAT ", and this version of fixture reads "
                    "format %d; install a newer one",
                    format, RECORD_FORMAT);
    return format >= 1 ||
           FAIL(error, STATUS_INVALID, "it is no record of a build: it has no \"format\" number");
}

bool record_from_json(Arena *arena, const json_t *json, Record *record, Error *error)
{
    *record = (Record){0};
    if (!check_format(json, error) || !read_text(arena, json, "name", &record->name, error) ||
        !read_text(arena, json, "manifest", &record->manifest, error) ||
        !check_plain(record->manifest, error) ||
        !read_absolute(arena, json, "mount", &record->mount, error) ||
        !read_text(arena, json, "target", &record->target, error) ||
        !read_flag(json, "retargeted", &record->retargeted, error) ||
        !read_flag(json, "isolated", &record->isolated, error) ||
        !read_fixtures(arena, json, record, error))
        return false;

    const json_t *const toolchain = json_object_get(json, "toolchain");
    if (toolchain && !read_toolchain(arena, toolchain, record, error))
        return FAIL_WITHIN(error, "toolchain");
    for (size_t i = 0; !record->toolchain.location && i < record->fixtures.count; i++)
        if (record->fixtures.items[i]->compiled)
            return FAIL(error, STATUS_INVALID, "%s was compiled, but there is no \"toolchain\"",
                        record->fixtures.items[i]->name);
    return true;
}
