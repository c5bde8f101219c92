#include "build/diagnostics.h"

#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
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

const char *path_in_root(Arena *arena, const Manifest *manifest, const char *name)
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

static Strings lines_of(Arena *arena, Bytes first, Bytes second)
{
    const char *const all =
        arena_printf(arena, "%s\n%s", (const char *)first.data, (const char *)second.data);
    return without_repeats(arena, strings_split(arena, all, "\n"));
}

static const char *speaker(const Job *job)
{
    return (fixture_is_command(job->fixture) ? job->fixture->command.arguments : job->made->command)
        .items[0];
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

/* A build system tells of its progress on standard output. */
void diagnostics_warn(const Job *job, const Outcome *outcome)
{
    AUTO(Arena) arena = {0};
    const bool is_progress = fixture_is_command(job->fixture) && outcome->out.size > 0;
    const Strings lines =
        lines_of(&arena, outcome->err, is_progress ? bytes_of_string("") : outcome->out);
    if (is_progress)
        log_line(job->logger, LOG_DETAIL, "%s",
                 string_trim(&arena, (const char *)outcome->out.data));
    if (lines.count > 0)
        log_line(job->logger, LOG_WARNING, "%s: %s says:\n%s", job->fixture->name, speaker(job),
                 words_of(&arena, job->session->manifest, lines));
}

MissingFiles diagnostics_missing(Arena *arena, const Job *job, const Outcome *outcome)
{
    static const struct {
        const char *opening;
        const char *closing;
        bool starts_beside; /* the search starts in the folder of the file that names it */
    } complaints[] = {
        {"error: '", "' file not found", true},
        {"error: Could not find include file '", "'"},
        {"error: Could not find incbin file '", "'"},
        {"error: no such file or directory: '", "'"},
    };
    const Strings lines = lines_of(arena, outcome->err, outcome->out);
    MissingFiles missing = {0};
    for (size_t i = 0; i < lines.count; i++) {
        for (size_t j = 0; j < COUNT_OF(complaints); j++) {
            const char *const start = strstr(lines.items[i], complaints[j].opening);
            const char *const name = start ? start + strlen(complaints[j].opening) : NULL;
            const char *const end = name ? strstr(name, complaints[j].closing) : NULL;
            if (!end)
                continue;
            const char *rest = NULL;
            const char *const includer =
                complaints[j].starts_beside
                    ? located_file(arena, job->session->manifest, lines.items[i], &rest)
                    : NULL;
            LIST_ADD(arena, &missing,
                     (MissingFile){arena_copy(arena, name, (size_t)(end - name)),
                                   includer ? path_parent(arena, includer) : "."});
        }
    }
    return missing;
}

static const char *explain(Arena *arena, const Job *job, const Outcome *outcome)
{
    const MissingFiles missing = diagnostics_missing(arena, job, outcome);
    if (missing.count == 0)
        return arena_printf(arena, "%s failed with status %d", speaker(job), outcome->exit_code);
    return arena_printf(arena,
                        "%s cannot find %s; it sees the toolchain's headers, and of the root only "
                        "the fixture's %s`inputs`",
                        speaker(job), missing.items[0].name,
                        fixture_is_command(job->fixture) ? "" : "`source` and ");
}

/* A compiler's first words matter most, and a build system's last. */
static const char *shortened(Arena *arena, const Job *job, const char *words, size_t room)
{
    const char *const note = arena_printf(arena, "(%s said more, which -v shows)", speaker(job));
    if (fixture_is_command(job->fixture)) {
        const char *const tail = words + strlen(words) - room;
        const char *const line_end = strchr(tail, '\n');
        return arena_printf(arena, "%s\n%s", note, line_end ? line_end + 1 : tail);
    }
    const char *const line_end = memrchr(words, '\n', room);
    return arena_printf(arena, "%.*s\n%s", (int)(line_end ? (size_t)(line_end - words) : room),
                        words, note);
}

bool diagnostics_fail(const Job *job, const Outcome *outcome, const char *why, Error *error)
{
    AUTO(Arena) arena = {0};
    const Strings lines = fixture_is_command(job->fixture)
                              ? lines_of(&arena, outcome->out, outcome->err)
                              : lines_of(&arena, outcome->err, outcome->out);
    const char *words = words_of(&arena, job->session->manifest, lines);
    const bool disk_full =
        strstr(words, "No space left on device") || strstr(words, "Disk quota exceeded");
    if (disk_full)
        why = arena_printf(&arena, "%s ran out of disk space; free some, or set TMPDIR",
                           speaker(job));
    else if (!why)
        why = explain(&arena, job, outcome);

    const size_t room = QUOTED_SIZE - MIN(strlen(why), (size_t)QUOTED_SIZE * 3 / 4);
    if (strlen(words) > room) {
        log_line(job->logger, LOG_DETAIL, "%s", words);
        words = shortened(&arena, job, words, room);
    }
    return FAIL(error, disk_full ? STATUS_UNABLE : STATUS_NO, "%s%s%s", why, *words ? "\n" : "",
                words);
}
