#include "check/arrays.h"

#include "base/text.h"

#include <inttypes.h>
#include <sys/mman.h>

bool is_npy(const Execution *execution, const char *name)
{
    return is_numpy_name(name) && !execution->npy_as_bytes;
}

static bool arrange(Execution *execution, const char *name, Npy *npy, Error *error)
{
    const uint64_t size = npy->array.data.size;
    if (size == 0 || (!npy->big_endian && !npy->column_major))
        return true;
    if (size > ARRAY_SIZE_LIMIT)
        return FAIL(error, STATUS_INVALID,
                    "%s is past the limit of %" PRIu64
                    " GiB for a big-endian or column-major array",
                    name, ARRAY_SIZE_LIMIT >> 30);
    uint8_t *const data =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot rearrange %s", name);
    npy_arrange(npy, data);
    npy->array.data = (Bytes){data, size};
    LIST_ADD(&execution->arena, &execution->mappings, (Mapping){npy->array.data});
    return true;
}

bool array_of_file(Execution *execution, const char *name, Bytes file, const ElementType *type,
                   Array *array, Error *error)
{
    Npy npy = {{.type = type, .data = file}};
    if (is_npy(execution, name) && !npy_parse(&execution->arena, file, type, &npy, error))
        return FAIL(error, STATUS_INVALID, "%s %s", name, error->message);
    if (!arrange(execution, name, &npy, error))
        return false;
    *array = npy.array;
    return true;
}

bool array_read(Execution *execution, const char *path, const ElementType *type, Array *array,
                Verdict *verdict)
{
    Bytes file;
    return (execution_map(execution, execution_file(execution, path), &file, &verdict->error) &&
            array_of_file(execution, path, file, type, array, &verdict->error)) ||
           REJECT_AS(verdict,
                     verdict->error.status == STATUS_UNABLE ? REASON_HOST : REASON_MISSING_INPUT);
}

bool array_read_expected(Execution *execution, const ExpectedArray *expected,
                         const ElementType *type, Array *wanted, Verdict *verdict)
{
    *wanted = (Array){.type = type};
    if (!expected->file)
        return true;
    if (!execution_records(execution, expected->file))
        return array_read(execution, expected->file, type, wanted, verdict);
    if (is_numpy_name(expected->file) && strcasecmp(strrchr(expected->file, '.'), ".npy") != 0)
        return REJECT(verdict, REASON_MISSING_INPUT, "%s cannot be recorded; name it .npy",
                      expected->file);
    Verdict ignored = {0};
    if (!array_read(execution, expected->file, type, wanted, &ignored))
        *wanted = (Array){.type = type};
    return true;
}

Array array_shaped_like(Array array, Array model)
{
    if (array.shape || array.data.size != model.data.size ||
        (array.type && array.type != model.type))
        return array;
    model.data = array.data;
    return model;
}

static const char *digest_difference(Arena *arena, Bytes actual, Digest expected)
{
    const Digest digest = digest_of(actual);
    return digest_equal(digest, expected)
               ? NULL
               : arena_printf(arena, "has another sha256\nexpected %s\n   found %s",
                              digest_text(expected).hex, digest_text(digest).hex);
}

/* "f32 of shape (3, 4)" */
static const char *form_text(Arena *arena, Array array)
{
    const char *const type = array.type ? array.type->name : "bytes";
    if (array.shape)
        return arena_printf(arena, "%s of shape %s", type, shape_text(arena, *array.shape));
    return count_text(arena, array.data.size, "byte");
}

static bool forms_fit(Arena *arena, Array actual, Array wanted)
{
    if (actual.shape && wanted.shape)
        return actual.data.size == wanted.data.size &&
               (actual.type == wanted.type || !actual.type || !wanted.type) &&
               string_equal(shape_text(arena, *actual.shape), shape_text(arena, *wanted.shape));
    return actual.data.size == wanted.data.size || (!actual.shape && !wanted.shape);
}

static const char *value_difference(Arena *arena, Array actual, Array wanted, Tolerance tolerance)
{
    if (!forms_fit(arena, actual, wanted))
        return arena_printf(
            arena, "it has %s, and that file has %s%s", form_text(arena, actual),
            form_text(arena, wanted),
            wanted.shape && actual.data.size != wanted.data.size
                ? arena_printf(arena, ", in %s", count_text(arena, wanted.data.size, "byte"))
                : "");
    const ElementType *const type = wanted.type ? wanted.type : actual.type;
    const ElementComparison comparison = {type ? type : element_type_named("u8"), tolerance,
                                          .shape = wanted.shape ? wanted.shape : actual.shape};
    return elements_difference(arena, actual.data, wanted.data, comparison);
}

bool array_compare(Execution *execution, const char *noun, const ExpectedArray *expected,
                   Array actual, Array wanted, Strings *differences, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const bool records = expected->file && execution_records(execution, expected->file);
    if (records)
        wanted = array_shaped_like(actual, wanted);
    if ((expected->tolerance.absolute > 0 || expected->tolerance.relative > 0) && !actual.type &&
        !wanted.type) {
        error_set(&verdict->error, STATUS_INVALID,
                  "a tolerance needs numbers to compare, and no file says what %s holds; give its "
                  "\"type\"",
                  expected->name);
        error_add_position(&verdict->error, expected->position);
        return REJECT_AS(verdict, REASON_MISSING_INPUT);
    }

    const char *const how = expected->file
                                ? value_difference(arena, actual, wanted, expected->tolerance)
                                : digest_difference(arena, actual.data, expected->sha256);
    if (how)
        LIST_ADD(arena, differences,
                 expected->file ? arena_printf(arena, "%s %s differs from %s: %s", noun,
                                               expected->name, expected->file, how)
                                : arena_printf(arena, "%s %s %s", noun, expected->name, how));
    const Bytes header =
        records && is_npy(execution, expected->file) ? npy_header(arena, wanted) : (Bytes){0};
    return !records ||
           execution_record(execution, (SavedFile){expected->file, header, wanted.data}, verdict);
}

bool arrays_conclude(Execution *execution, ExpectedArrays expected, Strings differences,
                     Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    if (differences.count > 0)
        return REJECT(verdict, REASON_OUTPUT, "%s", strings_join(arena, differences, "\n"));
    Strings names = {0};
    for (size_t i = 0; i < expected.count; i++)
        LIST_ADD(arena, &names, expected.items[i].name);
    if (names.count > 0)
        execution_prove(execution,
                        arena_printf(arena, "%s %s as expected", strings_join(arena, names, ", "),
                                     names.count == 1 ? "is" : "are"));
    return true;
}

void array_keep(Execution *execution, const char *name, Array array)
{
    Arena *const arena = &execution->arena;
    Text file = text_new(arena);
    for (; *name; name++)
        text_printf(&file, strchr("/%", *name) ? "%%%02X" : "%c", *name);
    text_add(&file, ".npy");
    if (array.type && array.data.size % array.type->size != 0)
        array.type = NULL;
    LIST_ADD(arena, &execution->evidence,
             (SavedFile){file.data, npy_header(arena, array), array.data});
}
