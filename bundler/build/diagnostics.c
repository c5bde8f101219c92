#include "build/diagnostics.h"

#include "base/flags.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* What an Error has room for, beside the words around it. */
enum { QUOTED_SIZE = ERROR_MESSAGE_SIZE * 3 / 4 };

static const char inclusion[] = "In file included from ";

const char *path_for_user(Arena *arena, const char *path)
{
    char here[PATH_MAX];
    return getcwd(here, sizeof here) && here[1] && path_is_within(path, here)
               ? path_between(arena, here, path)
               : path;
}

/* The root-relative path of a name that the compiler used, or NULL if it lies elsewhere. */
static const char *path_in_root(Arena *arena, const Manifest *manifest, const char *name)
{
    const char *const path = path_normalize(arena, path_join(arena, manifest->mount, name));
    return path_is_within(path, manifest->mount) ? path_between(arena, manifest->mount, path)
                                                 : NULL;
}

static bool root_has(Arena *arena, const Manifest *manifest, const char *path)
{
    return path && file_is_regular(path_join(arena, manifest->root, path));
}

/* The file of the root in a line that starts "FILE:LINE", or NULL. `*rest` starts at the colon. */
static const char *located_file(Arena *arena, const Manifest *manifest, const char *line,
                                const char **rest)
{
    for (*rest = strchr(line, ':'); *rest; *rest = strchr(*rest + 1, ':'))
        if (isdigit((unsigned char)(*rest)[1])) {
            const char *const path =
                path_in_root(arena, manifest, arena_copy(arena, line, (size_t)(*rest - line)));
            return root_has(arena, manifest, path) ? path : NULL;
        }
    return NULL;
}

static bool is_headline(const char *line)
{
    return strstr(line, "error: ") || strstr(line, "warning: ");
}

/* "1 warning generated when compiling for host." */
static bool is_tally(const char *line)
{
    return isdigit((unsigned char)*line) && strstr(line, " generated");
}

/* Where the diagnostic that starts at `first` ends: after its headline, excerpt and notes. */
static size_t diagnostic_end(Strings lines, size_t first)
{
    size_t end = first;
    while (end + 1 < lines.count && string_starts_with(lines.items[end], inclusion))
        end++;
    if (!is_headline(lines.items[end++]))
        return end;
    for (size_t next = end; next < lines.count; next++) {
        if (is_headline(lines.items[next]) || is_tally(lines.items[next]))
            break;
        if (!string_starts_with(lines.items[next], inclusion))
            end = next + 1;
    }
    return end;
}

/* clang reads a source once for the host and once for each target, and says the same each time. */
static Strings without_repeats(Arena *arena, Strings lines)
{
    Strings kept = {0};
    Map seen = {0};
    bool news = true;
    for (size_t first = 0, end = 0; first < lines.count; first = end) {
        end = diagnostic_end(lines, first);
        const Strings diagnostic = {lines.items + first, end - first};
        const bool tally = is_tally(lines.items[first]);
        const bool wanted =
            tally ? news : map_add(arena, &seen, strings_join(arena, diagnostic, "\n"), NULL);
        if (wanted)
            strings_add_all(arena, &kept, diagnostic);
        news = !tally && (news || wanted);
    }
    return kept;
}

static Strings lines_of(Arena *arena, const Outcome *outcome)
{
    const char *const all = arena_printf(arena, "%s\n%s", (const char *)outcome->err.data,
                                         (const char *)outcome->out.data);
    return without_repeats(arena, strings_split(arena, all, "\n"));
}

static const char *relocated(Arena *arena, const Manifest *manifest, const char *line)
{
    const char *const opening = string_starts_with(line, inclusion) ? inclusion : "";
    const char *rest = NULL;
    const char *const path = located_file(arena, manifest, line + strlen(opening), &rest);
    if (!path)
        return line;
    return arena_printf(arena, "%s%s%s", opening,
                        path_for_user(arena, path_join(arena, manifest->root, path)), rest);
}

static const char *words_of(Arena *arena, const Manifest *manifest, Strings lines)
{
    Strings words = {0};
    for (size_t i = 0; i < lines.count; i++)
        LIST_ADD(arena, &words, relocated(arena, manifest, lines.items[i]));
    return strings_join(arena, words, "\n");
}

void diagnostics_warn(const Job *job, const Outcome *outcome)
{
    AUTO(Arena) arena = {0};
    const Strings lines = lines_of(&arena, outcome);
    if (lines.count > 0)
        log_line(job->logger, LOG_WARNING, "%s: hipcc says:\n%s", job->fixture->name,
                 words_of(&arena, job->session->manifest, lines));
}

const char *diagnostics_undeclared(Arena *arena, const Job *job, const char *path)
{
    const Position position = job->fixture->position;
    return arena_printf(arena, "%s is not declared; add it to the fixture's `inputs` (%s:%u:%u)",
                        path, position.file, position.line, position.column);
}

/* The name in "fatal error: 'NAME' file not found", or NULL. */
static const char *missing_header(Arena *arena, const char *line)
{
    static const char opening[] = "error: '";
    const char *const start = strstr(line, opening);
    const char *const name = start ? start + strlen(opening) : NULL;
    const char *const end = name ? strstr(name, "' file not found") : NULL;
    return end ? arena_copy(arena, name, (size_t)(end - name)) : NULL;
}

static const char *explain_missing(Arena *arena, const Job *job, const char *line, const char *name)
{
    const Manifest *const manifest = job->session->manifest;
    const char *rest = NULL;
    const char *const includer = located_file(arena, manifest, line, &rest);
    Strings folders = {0};
    LIST_ADD(arena, &folders, includer ? path_parent(arena, includer) : ".");
    strings_add_all(arena, &folders, flags_include_folders(arena, job->fixture->compile.flags));
    for (size_t i = 0; i < folders.count; i++) {
        const char *const path =
            path_in_root(arena, manifest, path_join(arena, folders.items[i], name));
        if (root_has(arena, manifest, path) && !strings_contain(job->fixture->compile.inputs, path))
            return diagnostics_undeclared(arena, job, path);
    }
    return arena_printf(arena,
                        "hipcc cannot find %s; it sees the toolchain's headers, and of the root "
                        "only the fixture's `source` and `inputs`",
                        name);
}

static const char *explain(Arena *arena, const Job *job, Strings lines, int exit_code)
{
    for (size_t i = 0; i < lines.count; i++) {
        const char *const header = missing_header(arena, lines.items[i]);
        if (header)
            return explain_missing(arena, job, lines.items[i], header);
        if (strstr(lines.items[i], "error: no such file or directory: "))
            return "hipcc cannot find a file that the flags name; add it to the fixture's `inputs`";
    }
    return arena_printf(arena, "hipcc failed with status %d", exit_code);
}

bool diagnostics_fail(const Job *job, const Outcome *outcome, Error *error)
{
    AUTO(Arena) arena = {0};
    const Strings lines = lines_of(&arena, outcome);
    const char *words = words_of(&arena, job->session->manifest, lines);
    const bool disk_full =
        strstr(words, "No space left on device") || strstr(words, "Disk quota exceeded");
    const char *const why = disk_full ? "hipcc ran out of disk space; free some, or set TMPDIR"
                                      : explain(&arena, job, lines, outcome->exit_code);
    if (strlen(words) > QUOTED_SIZE) {
        log_line(job->logger, LOG_DETAIL, "%s", words);
        const char *const line_end = memrchr(words, '\n', QUOTED_SIZE);
        words = arena_printf(&arena, "%.*s\n(hipcc said more, which -v shows)",
                             line_end ? (int)(line_end - words) : QUOTED_SIZE, words);
    }
    return FAIL(error, disk_full ? STATUS_UNABLE : STATUS_NO, "%s%s%s", why, *words ? "\n" : "",
                words);
}
