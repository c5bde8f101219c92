#include "bundle/statement.h"

#include "base/draft.h"
#include "base/text.h"
#include "bundle/bounds.h"
#include "bundle/envelope.h"
#include "bundle/members.h"
#include "bundle/registry/oci.h"
#include "manifest/image_name.h"

#include <string.h>

#define STATEMENT_TYPE "https://in-toto.io/Statement/v1"
#define PREDICATE_TYPE "https://slsa.dev/provenance/v1"
#define BUILD_TYPE "urn:fixture:manifest"
/* It has no version, or a new release would give every bundle a new id. */
#define BUILDER_ID "urn:fixture:builder"

static json_t *describe(const char *name, Digest digest)
{
    return allocated(json_pack("{so s{ss}}", "name", json_text(name), "digest", "sha256",
                               digest_text(digest).hex));
}

static json_t *subjects_of(Members members)
{
    json_t *const subjects = allocated(json_array());
    for (size_t i = 0; i < members.count; i++) {
        const Member *const member = &members.items[i];
        json_t *const subject = describe(member->path, member->content.digest);
        json_object_set_new(subject, "annotations",
                            json_pack("{sI ss}", "size", (json_int_t)member->content.size, "mode",
                                      member->mode == MODE_PROGRAM ? "0755" : "0644"));
        json_array_append_new(subjects, subject);
    }
    return subjects;
}

/* The inputs from outside the bundle, where SLSA's tools look for them. */
static json_t *dependencies_of(const Record *record)
{
    AUTO(Arena) arena = {0};
    Map seen = {0};
    json_t *const dependencies = allocated(json_array());
    for (size_t i = 0; i < record->fixtures.count; i++) {
        const RecordFiles outside = record->fixtures.items[i]->outside;
        for (size_t j = 0; j < outside.count; j++)
            if (map_add(&arena, &seen, outside.items[j].name, NULL))
                json_array_append_new(
                    dependencies, describe(outside.items[j].name, outside.items[j].content.digest));
    }
    Digest image;
    if (oci_digest_parse(image_digest_of(record->toolchain.image), &image))
        json_array_append_new(dependencies, describe(record->toolchain.image, image));
    return dependencies;
}

static void add_source(Arena *arena, json_t *definition, const char *source)
{
    const char *const at = strrchr(source, '@');
    const char *const uri =
        arena_printf(arena, "%s%.*s", string_starts_with(source, "git+") ? "" : "git+",
                     (int)(at - source), source);
    json_set_text(json_object_get(definition, "externalParameters"), "source", source);
    json_array_append_new(
        json_object_get(definition, "resolvedDependencies"),
        json_pack("{so s{ss}}", "uri", json_text(uri), "digest", "gitCommit", at + 1));
}

Bytes statement_format(Arena *arena, Members members, const Record *record, const char *source)
{
    json_t *const definition = allocated(json_pack(
        "{ss s{so so} s{so} so}", "buildType", BUILD_TYPE, "externalParameters", "manifest",
        json_text(record->manifest), "target", json_text(record->target), "internalParameters",
        "record", record_to_json(record), "resolvedDependencies", dependencies_of(record)));
    if (source)
        add_source(arena, definition, source);
    json_t *const predicate = allocated(json_pack("{so s{s{ss}}}", "buildDefinition", definition,
                                                  "runDetails", "builder", "id", BUILDER_ID));
    AUTO(Json) statement = allocated(json_pack("{ss so ss so}", "_type", STATEMENT_TYPE, "subject",
                                               subjects_of(members), "predicateType",
                                               PREDICATE_TYPE, "predicate", predicate));
    return bytes_of_string(json_format(arena, statement, JSON_COMPACT));
}

static bool require_type(const json_t *object, const char *key, const char *wanted, Error *error)
{
    const char *const found = json_get_text(object, key);
    return string_equal(found, wanted) ||
           FAIL(error, STATUS_UNTRUSTED, "the index's %s is \"%.200s\", not %s", key,
                found ? found : "", wanted);
}

static bool parse_subject(Arena *arena, json_t *subject, Member *member, Error *error)
{
    const char *path = NULL;
    const char *digest = NULL;
    const char *mode = NULL;
    json_int_t size = 0;
    json_error_t cause;
    if (json_unpack_ex(subject, &cause, 0, "{ss s{ss} s{sI ss}}", "name", &path, "digest", "sha256",
                       &digest, "annotations", "size", &size, "mode", &mode) != 0)
        return FAIL(error, STATUS_UNTRUSTED, "a subject of the index is malformed: %s", cause.text);
    if (size < 0 || !digest_parse(digest, &member->content.digest))
        return FAIL(error, STATUS_UNTRUSTED, "the index has a malformed size or digest for %.200s",
                    path);
    if (!string_equal(mode, "0644") && !string_equal(mode, "0755"))
        return FAIL(error, STATUS_UNTRUSTED,
                    "the index gives %.200s the mode %.20s, not 0644 or 0755", path, mode);
    member->path = arena_string(arena, path);
    member->content.size = (uint64_t)size;
    member->mode = string_equal(mode, "0755") ? MODE_PROGRAM : MODE_FILE;
    return true;
}

static bool parse_subjects(Arena *arena, const json_t *subjects, Members *members, Error *error)
{
    for (size_t i = 0; i < json_array_size(subjects); i++) {
        Member member = {0};
        if (!parse_subject(arena, json_array_get(subjects, i), &member, error))
            return false;
        LIST_ADD(arena, members, member);
    }
    return true;
}

/* A parsed subject takes ten times its text, so too many are best refused before that. Inside a
 * string, the quotes of this key would be escaped. */
static bool has_too_many_subjects(Bytes text)
{
    static const char key[] = "\"annotations\":";
    const uint8_t *const end = text.data + text.size;
    size_t count = 0;
    for (const uint8_t *at = text.data; (at = memmem(at, (size_t)(end - at), key, strlen(key)));
         at++)
        count++;
    return count > BUNDLE_MEMBER_LIMIT;
}

bool statement_parse(Arena *arena, Bytes text, Members *members, Record *record,
                     const char **source, Error *error)
{
    AUTO(Json) statement = NULL;
    if (has_too_many_subjects(text))
        return FAIL(error, STATUS_UNTRUSTED, "its index is past the limit of %d members",
                    BUNDLE_MEMBER_LIMIT);
    if (!untrusted_json_parse(text, "the Statement", BUNDLE_STATEMENT_VALUE_LIMIT, &statement,
                              error))
        return false;
    const json_t *const definition =
        json_object_get(json_object_get(statement, "predicate"), "buildDefinition");
    const json_t *const recorded =
        json_object_get(json_object_get(definition, "internalParameters"), "record");
    if (!require_type(statement, "_type", STATEMENT_TYPE, error) ||
        !require_type(statement, "predicateType", PREDICATE_TYPE, error) ||
        !require_type(definition, "buildType", BUILD_TYPE, error))
        return false;

    const char *const checkout =
        json_get_text(json_object_get(definition, "externalParameters"), "source");
    *source = checkout ? arena_string(arena, checkout) : NULL;

    /* The record comes first: a newer format may describe its members in another way. */
    if (!record_from_json(arena, recorded, record, error))
        return error->status != STATUS_UNABLE &&
               FAIL(error, STATUS_UNTRUSTED, "the index's record: %s", error->message);
    return parse_subjects(arena, json_object_get(statement, "subject"), members, error) &&
           (members_check(*members, record, error) ||
            FAIL(error, STATUS_UNTRUSTED, "the index: %s", error->message));
}

const char *statement_id(Arena *arena, Bytes text)
{
    return arena_printf(arena, "sha256:%s", digest_text(digest_of(text)).hex);
}
