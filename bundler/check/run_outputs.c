#include "check/run_outputs.h"

#include "base/path.h"
#include "base/quote.h"

#include <string.h>

static bool is_compared(const Execution *execution, const char *path)
{
    return path && !execution_records(execution, path);
}

static bool read_text(Execution *execution, const char *path, Bytes *bytes, Verdict *verdict)
{
    return !is_compared(execution, path) ||
           file_read(&execution->arena, execution_file(execution, path), CHECK_OUTPUT_LIMIT, bytes,
                     &verdict->error) ||
           REJECT_AS(verdict, REASON_MISSING_INPUT);
}

static bool read_reference(Execution *execution, RunOutputs *outputs, Verdict *verdict)
{
    const RunCheck *const run = &execution->check->run;
    Bytes text = {0};
    outputs->reference.exit_code = run->exit_code;
    if (!read_text(execution, run->reference_file, &text, verdict))
        return false;
    if (text.data && !reference_output_parse(&execution->arena, text, &outputs->reference))
        return REJECT(verdict, REASON_MISSING_INPUT,
                      "%s does not end in a line such as \"exit 0\", as a reference output does; "
                      "add one, or compare with stdout: {file: ...}",
                      run->reference_file);
    outputs->exit_code = run->has_exit_code ? run->exit_code : outputs->reference.exit_code;
    return true;
}

bool run_outputs_read(Execution *execution, RunOutputs *outputs, Verdict *verdict)
{
    const RunCheck *const run = &execution->check->run;
    *outputs = (RunOutputs){.files = ARENA_NEW(&execution->arena, WrittenFile, run->files.count)};
    for (size_t i = 0; i < run->files.count; i++)
        if (!array_read_expected(execution, &run->files.items[i], run->files.items[i].type,
                                 &outputs->files[i].wanted, verdict))
            return false;
    return read_text(execution, run->out.file, &outputs->out, verdict) &&
           read_text(execution, run->err.file, &outputs->err, verdict) &&
           read_reference(execution, outputs, verdict);
}

bool run_outputs_prepare(Execution *execution, Error *error)
{
    const ExpectedArrays files = execution->check->run.files;
    for (size_t i = 0; i < files.count; i++)
        if (!stage_expect(&execution->stage, files.items[i].name, error))
            return false;
    return true;
}

void run_outputs_collect(Execution *execution, RunOutputs *outputs)
{
    Arena *const arena = &execution->arena;
    const ExpectedArrays files = execution->check->run.files;
    for (size_t i = 0; i < files.count; i++) {
        const char *const name = files.items[i].name;
        WrittenFile *const written = &outputs->files[i];
        const char *file = NULL;
        Error error = {0};
        if (stage_collect(&execution->stage, name, &file, &error) &&
            execution_map(execution, file, &written->bytes, &error))
            LIST_ADD(arena, &execution->evidence,
                     (SavedFile){path_join(arena, "files", name), .body = written->bytes});
        else
            written->absence = arena_string(arena, error.message);
    }
}

/* What the program wrote to its standard output or error. */
typedef struct {
    const char *name;
    Bytes text;
} Stream;

static bool is_whole(const Execution *execution, Stream stream, Verdict *verdict)
{
    return !execution->outcome.truncated || stream.text.size < CHECK_OUTPUT_LIMIT ||
           REJECT(verdict, REASON_OUTPUT,
                  "its %s went past the limit of %d MiB, so it cannot be compared", stream.name,
                  CHECK_OUTPUT_LIMIT >> 20);
}

static bool has_no_difference(Stream stream, const char *file, const char *difference,
                              Verdict *verdict)
{
    return !difference || REJECT(verdict, REASON_OUTPUT, "its %s differs from %s %s", stream.name,
                                 file, difference);
}

static bool judge_stream(Execution *execution, Stream stream, ExpectedStream expected, Bytes wanted,
                         Verdict *verdict)
{
    const char *const text = expected.contains;
    if (text && !memmem(stream.text.data, stream.text.size, text, strlen(text)))
        return is_whole(execution, stream, verdict) &&
               REJECT(verdict, REASON_OUTPUT, "its %s does not contain \"%s\"", stream.name, text);
    if (!expected.file)
        return true;
    if (!is_whole(execution, stream, verdict))
        return false;
    if (execution_records(execution, expected.file))
        return execution_record(execution, (SavedFile){expected.file, .body = stream.text},
                                verdict);
    return has_no_difference(stream, expected.file,
                             output_difference(&execution->arena, stream.text, wanted), verdict);
}

static bool judge_reference(Execution *execution, Stream stream, const ReferenceOutput *reference,
                            Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const RunCheck *const run = &execution->check->run;
    const char *const file = run->reference_file;
    if (!file)
        return true;
    if (!is_whole(execution, stream, verdict))
        return false;
    if (execution_records(execution, file)) {
        const Bytes ending =
            bytes_of_string(arena_printf(arena, "exit %d\n", reference->exit_code));
        return execution_record(execution, (SavedFile){file, stream.text, ending}, verdict);
    }
    return has_no_difference(
        stream, file,
        reference_output_difference(arena, stream.text, reference, run->reference_tolerance),
        verdict);
}

/* A copy with a NUL after it, if the array is untyped text of a size that a stream may have. */
static const char *as_text(Arena *arena, Array array)
{
    const Bytes data = array.data;
    if (array.type || array.shape || data.size > CHECK_OUTPUT_LIMIT ||
        memchr(data.data, '\0', data.size))
        return NULL;
    const char *const text = arena_copy(arena, data.data, data.size);
    return is_utf8(text) ? text : NULL;
}

static bool compare_file(Execution *execution, const ExpectedArray *expected,
                         const WrittenFile *written, Strings *differences, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    Array actual = {.data = written->bytes};
    Error error = {0};
    if (written->absence ||
        (expected->file && !array_of_file(execution, expected->name, written->bytes, expected->type,
                                          &actual, &error))) {
        LIST_ADD(arena, differences,
                 written->absence ? written->absence
                                  : arena_printf(arena, "the program's %s", error.message));
        return true;
    }
    const char *const text = is_compared(execution, expected->file) ? as_text(arena, actual) : NULL;
    const Array wanted = written->wanted;
    if (!text || wanted.type || wanted.shape || wanted.data.size > CHECK_OUTPUT_LIMIT)
        return array_compare(execution, "file", expected, actual, wanted, differences, verdict);

    const Bytes lines = {(const uint8_t *)arena_copy(arena, wanted.data.data, wanted.data.size),
                         wanted.data.size};
    const char *const how = output_difference(arena, bytes_of_string(text), lines);
    if (how)
        LIST_ADD(
            arena, differences,
            arena_printf(arena, "file %s differs from %s %s", expected->name, expected->file, how));
    return true;
}

bool run_outputs_judge(Execution *execution, const RunOutputs *outputs, Verdict *verdict)
{
    const RunCheck *const run = &execution->check->run;
    const Stream out = {"standard output", execution->outcome.out};
    const Stream err = {"standard error", execution->outcome.err};
    if (!judge_stream(execution, out, run->out, outputs->out, verdict) ||
        !judge_reference(execution, out, &outputs->reference, verdict) ||
        !judge_stream(execution, err, run->err, outputs->err, verdict))
        return false;
    Strings differences = {0};
    for (size_t i = 0; i < run->files.count; i++)
        if (!compare_file(execution, &run->files.items[i], &outputs->files[i], &differences,
                          verdict))
            return false;
    return arrays_conclude(execution, run->files, differences, verdict);
}
