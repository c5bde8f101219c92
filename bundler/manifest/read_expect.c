/* A check's `expect`. */
#include "manifest/reader.h"

#include "base/text.h"

#include <string.h>

enum { MOST_FILES = 1024 };

bool read_expected_file(CheckReader *reading, Field field, const char **path, Error *error)
{
    if (!read_input(reading->reader, field, path, error))
        return false;
    if (field.node)
        LIST_ADD(reading->reader->arena, &reading->check->expected, *path);
    return true;
}

static bool read_tolerance(Field mapping, Tolerance *tolerance, Error *error)
{
    return field_amount(field_get(mapping, "abs"), &tolerance->absolute, error) &&
           field_amount(field_get(mapping, "rel"), &tolerance->relative, error);
}

bool read_type(Field field, const ElementType **type, Error *error)
{
    const char *names[COUNT_OF(element_types) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(element_types); i++)
        names[i] = element_types[i].name;

    size_t index = 0;
    if (!field_choice(field, names, &index, error))
        return false;
    if (field.node)
        *type = &element_types[index];
    return true;
}

bool is_numpy_name(const char *path)
{
    const char *const suffix = path ? strrchr(path, '.') : NULL;
    return suffix && (strcasecmp(suffix, ".npy") == 0 || strcasecmp(suffix, ".npz") == 0);
}

bool read_expected_array(CheckReader *reading, Field field, const char *origin,
                         ExpectedArray *expected, Error *error)
{
    expected->position = field.key->position;
    if (!field_has_shape(field, SHAPE_EXPECTED_BUFFER, error) ||
        !field_digest(field_get(field, "sha256"), &expected->sha256, error) ||
        !read_expected_file(reading, field_get(field, "file"), &expected->file, error) ||
        !read_type(field_get(field, "type"), &expected->type, error) ||
        !read_tolerance(field, &expected->tolerance, error))
        return false;

    const bool tolerant = expected->tolerance.absolute > 0 || expected->tolerance.relative > 0;
    const bool typed = expected->type || is_numpy_name(expected->file) || is_numpy_name(origin);
    return !tolerant || (expected->file && typed) ||
           FAIL_AT(error, field.node->position,
                   "a tolerance needs numbers to compare: a \"file\" and their \"type\"");
}

static bool read_written_files(CheckReader *reading, Field field, Error *error)
{
    Reader *const reader = reading->reader;
    if (!field_is_mapping(field, error))
        return false;
    if (field_count(field) > MOST_FILES)
        return FAIL_AT(error, field.node->position, "more than the limit of %d files", MOST_FILES);
    Map seen = {0};
    for (size_t i = 0; i < field_count(field); i++) {
        const Field entry = field_at(field, i);
        ExpectedArray expected = {0};
        if (!read_path(reader, (Field){field.key, entry.key}, "the mount", &expected.name, error) ||
            !read_expected_array(reading, entry, expected.name, &expected, error))
            return false;
        if (!map_add(reader->arena, &seen, expected.name, NULL))
            return FAIL_AT(error, expected.position, "duplicate file \"%s\"", expected.name);
        if (map_has(&reader->fixtures_by_path, expected.name) ||
            strings_contain(reading->check->inputs, expected.name))
            return FAIL_AT(error, expected.position,
                           "\"%s\" is a fixture or an input, which a check cannot write; have the "
                           "program write another file",
                           expected.name);
        LIST_ADD(reader->arena, &reading->check->run.files, expected);
    }
    return true;
}

static bool read_findings(Field field, Check *check, Error *error)
{
    const char *names[FINDING_KIND_COUNT + 1] = {0};
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        names[kind] = finding_kind_name(kind);
    if (!field_is_list(field, error))
        return false;
    for (size_t i = 0; i < field_count(field); i++) {
        size_t kind = 0;
        if (!field_choice(field_at(field, i), names, &kind, error))
            return false;
        check->expects_finding[kind] = true;
    }
    return true;
}

bool read_expected_conduct(CheckReader *reading, Field expect, Error *error)
{
    static const char *const lost_to_a_fault[] = {"exit", "reference", "buffers"};
    Check *const check = reading->check;
    if (!field_bool(field_get(expect, "fault"), &check->expects_fault, error))
        return false;
    for (size_t i = 0; check->expects_fault && i < COUNT_OF(lost_to_a_fault); i++) {
        const Field other = field_get(expect, lost_to_a_fault[i]);
        if (other.node)
            return FAIL_AT(error, other.key->position,
                           "\"%s\" cannot stand beside \"fault\", since a fault ends the program",
                           other.key->text);
    }
    return read_findings(field_get(expect, "findings"), check, error);
}

static bool read_stream(CheckReader *reading, Field field, ExpectedStream *stream, Error *error)
{
    const Field contains = field_get(field, "contains");
    return field_has_shape(field, SHAPE_STDOUT, error) &&
           read_expected_file(reading, field_get(field, "file"), &stream->file, error) &&
           field_text(contains, &stream->contains, error) &&
           (!string_equal(stream->contains, "") || field_mismatch(contains, "text", error));
}

static bool read_loads(CheckReader *reading, Field field, Error *error)
{
    if (!field_is_list(field, error))
        return false;
    FixtureSet loads = {0};
    for (size_t i = 0; i < field_count(field); i++) {
        const Fixture *fixture = NULL;
        if (!read_need(reading, field_at(field, i), &fixture, error))
            return false;
        fixture_set_add(reading->reader->arena, &loads, fixture);
    }
    reading->check->loads = loads.list;
    return true;
}

bool read_run_expect(CheckReader *reading, Field expect, Error *error)
{
    RunCheck *const run = &reading->check->run;
    const Field exit = field_get(expect, "exit");
    const Field reference = field_get(expect, "reference");
    uint32_t exit_code = 0;
    if (!field_has_shape(expect, SHAPE_RUN_EXPECT, error) ||
        !field_u32(exit, 0, UINT8_MAX, &exit_code, error))
        return false;
    run->exit_code = (int)exit_code;
    run->has_exit_code = exit.node != NULL;

    return field_u64(field_get(expect, "dispatches"), 0, INT64_MAX, &run->dispatches, error) &&
           read_loads(reading, field_get(expect, "loads"), error) &&
           read_stream(reading, field_get(expect, "stdout"), &run->out, error) &&
           read_stream(reading, field_get(expect, "stderr"), &run->err, error) &&
           read_written_files(reading, field_get(expect, "files"), error) &&
           read_expected_conduct(reading, expect, error) &&
           field_has_shape(reference, SHAPE_REFERENCE, error) &&
           read_expected_file(reading, field_get(reference, "file"), &run->reference_file, error) &&
           read_tolerance(reference, &run->reference_tolerance, error);
}
