/* A check's `expect`. */
#include "manifest/reader.h"

#include "base/text.h"

bool read_expected_file(CheckReader *reading, Field field, const char **path, Error *error)
{
    if (!read_input(reading->reader, field, path, error))
        return false;
    if (field.node)
        LIST_ADD(reading->reader->arena, &reading->check->expected, *path);
    return true;
}

bool read_tolerance(Field mapping, Tolerance *tolerance, Error *error)
{
    return field_amount(field_get(mapping, "abs"), &tolerance->absolute, error) &&
           field_amount(field_get(mapping, "rel"), &tolerance->relative, error);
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
           read_expected_conduct(reading, expect, error) &&
           field_has_shape(reference, SHAPE_REFERENCE, error) &&
           read_expected_file(reading, field_get(reference, "file"), &run->reference_file, error) &&
           read_tolerance(reference, &run->reference_tolerance, error);
}
