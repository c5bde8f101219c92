#include "cli/reports.h"

#include "base/draft.h"
#include "base/folder.h"
#include "base/path.h"
#include "cli/results/results.h"
#include "cli/trust.h"

#include <fcntl.h>

static bool check_report(const Invocation *invocation, const Option *option, Error *error)
{
    const char *const path = option_value(invocation, option);
    if (!path)
        return true;
    if (file_is_same(path, invocation->operands.items[0]))
        return FAIL(error, STATUS_INVALID, "--%s %s: %s reads that file; name another",
                    option->name, path, invocation->command->name);
    /* A summary is appended, so it may also go to a stream such as /dev/stdout. */
    if (option == &option_summary && path_is_within(path, "/dev"))
        return true;
    return output_check_replaceable(path, error) || FAIL_WITHIN(error, "--%s", option->name);
}

bool reports_check(const Invocation *invocation, Error *error)
{
    return check_report(invocation, &option_junit, error) &&
           check_report(invocation, &option_summary, error);
}

static bool append(Arena *arena, const char *path, const char *text, Error *error)
{
    if (!folder_make(path_parent(arena, path), error))
        return false;
    AUTO(Fd) fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);
    return fd_write(fd, path, bytes_of_string(text), error);
}

bool reports_write(const Invocation *invocation, Error *error)
{
    Arena *const arena = invocation->arena;
    const json_t *const result = invocation->result;
    const char *const junit = option_value(invocation, &option_junit);
    const char *const summary = option_value(invocation, &option_summary);
    if (!junit && !summary)
        return true;

    const char *const name = json_get_text(json_object_get(result, "bundle"), "name");
    const char *const title = name ? name : path_name(invocation->operands.items[0]);
    if (junit &&
        !file_write(junit, bytes_of_string(result_junit(arena, result, title)), MODE_FILE, error))
        return false;
    return !summary ||
           append(arena, summary, result_markdown(arena, result, title, invocation->status), error);
}
