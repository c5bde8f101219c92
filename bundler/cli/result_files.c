#include "cli/result_files.h"

#include "base/draft.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/outputs.h"
#include "result/junit.h"
#include "result/markdown.h"

#include <fcntl.h>

static const char junit_role[] = "the file for --junit";
static const char summary_role[] = "the file for --summary";

/* A summary is appended, so it may also go to a stream such as /dev/stdout. */
static bool is_stream(const char *path)
{
    AUTO(Arena) arena = {0};
    const char *const plain = path_normalize(&arena, path);
    return path_is_within(plain, "/dev/fd") || string_equal(path_parent(&arena, plain), "/dev");
}

bool result_files_claim(Invocation *invocation, Error *error)
{
    const char *junit = option_value(invocation, &option_junit);
    const char *summary = option_value(invocation, &option_summary);
    if (junit && !output_claim(invocation, &junit, junit_role, FILE_ORDINARY, error))
        return FAIL_WITHIN(error, "--junit");
    return !summary || is_stream(summary) ||
           output_claim(invocation, &summary, summary_role, FILE_ORDINARY, error) ||
           FAIL_WITHIN(error, "--summary");
}

static bool append(Arena *arena, const char *path, const char *text, Error *error)
{
    if (!folder_make(path_parent(arena, path), error))
        return false;
    AUTO(Fd) fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, MODE_OUTPUT);
    if (fd < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);
    return fd_write(fd, path, bytes_of_string(text), error);
}

bool result_files_write(const Invocation *invocation, Error *error)
{
    Arena *const arena = invocation->arena;
    const Result *const result = &invocation->result;
    const char *const junit = output_path(invocation, junit_role);
    const char *const given = option_value(invocation, &option_summary);
    const char *const summary =
        given && is_stream(given) ? given : output_path(invocation, summary_role);
    if (!junit && !summary)
        return true;

    const char *const title =
        result->bundle ? result->bundle->name : path_name(invocation->operands.items[0]);
    if (junit &&
        !file_write(junit, bytes_of_string(result_junit(arena, result, title)), MODE_OUTPUT, error))
        return false;
    return !summary || append(arena, summary, result_markdown(arena, result, title), error);
}
