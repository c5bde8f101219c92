#include "cli/console.h"

#include "base/clock.h"
#include "base/quote.h"
#include "base/text.h"
#include "base/variable.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && !string_equal(getenv("TERM"), "dumb");
}

void print_colored(FILE *stream, Color color, const char *text)
{
    static const char *const codes[] = {
        [COLOR_BOLD] = "1",
        [COLOR_GOOD] = "32",
        [COLOR_BAD] = "1;31",
        [COLOR_DOUBTFUL] = "33",
    };
    if (color == COLOR_PLAIN || variable_value("NO_COLOR") || !is_terminal(stream))
        fputs(text, stream);
    else
        fprintf(stream, "\033[%sm%s\033[0m", codes[color], text);
}

static void erase_progress(Console *console)
{
    if (console->progress_shown)
        fputs("\r\033[K", stderr);
    console->progress_shown = false;
}

static void print_line(Console *console, Color color, const char *prefix, const char *text)
{
    AUTO(Arena) arena = {0};
    pthread_mutex_lock(&console->lock);
    erase_progress(console);
    print_colored(stderr, color, prefix);
    fprintf(stderr, "%s%s", quote_terminal(&arena, text), string_ends_with(text, "\n") ? "" : "\n");
    pthread_mutex_unlock(&console->lock);
}

static void show_line(void *context, LogLevel level, const char *text)
{
    Console *const console = context;
    if (level == LOG_WARNING)
        print_line(console, COLOR_DOUBTFUL, "warning: ", text);
    else if (level == LOG_NOTE || console->verbose)
        print_line(console, COLOR_PLAIN, "", text);
}

static void draw_progress(Console *console, uint64_t done, uint64_t total, double seconds)
{
    AUTO(Arena) arena = {0};
    const uint64_t rate = (uint64_t)((double)(done - console->done_at_first) / seconds);
    /* Wrapping is off meanwhile, or a narrow terminal would scroll. */
    fprintf(stderr, "\r\033[?7l%s  %s%s%s  %s/s\033[K\033[?7h", quote_line(&arena, console->label),
            size_text(&arena, done), total > 0 ? " of " : "",
            total > 0 ? size_text(&arena, total) : "", size_text(&arena, rate));
    console->progress_shown = true;
}

/* Of several jobs at once, the line stays with one until it is done or falls silent. */
static void follow_progress(Console *console, const char *label, uint64_t done, uint64_t total)
{
    static const double interval = 0.15;
    static const double patience = 1;
    const double now = clock_seconds();
    const bool same = strncmp(console->label, label, sizeof console->label - 1) == 0;
    if (!same && *console->label && now - console->heard < patience)
        return;
    if (!same || done < console->done_at_first) {
        snprintf(console->label, sizeof console->label, "%s", label);
        console->began = console->drawn = now;
        console->done_at_first = done;
    }
    console->heard = now;
    if (total > 0 && done >= total) {
        erase_progress(console);
        *console->label = '\0';
    } else if (now - console->drawn >= interval) {
        draw_progress(console, done, total, now - console->began);
        console->drawn = now;
    }
}

static void show_progress(void *context, const char *label, uint64_t done, uint64_t total)
{
    Console *const console = context;
    if (!console->interactive)
        return;
    pthread_mutex_lock(&console->lock);
    follow_progress(console, label, done, total);
    pthread_mutex_unlock(&console->lock);
}

void console_open(Console *console)
{
    *console = (Console){
        .logger = {show_line, show_progress, console},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .interactive = is_terminal(stderr),
    };
}

void console_settle(Console *console)
{
    pthread_mutex_lock(&console->lock);
    erase_progress(console);
    pthread_mutex_unlock(&console->lock);
}

void console_error(Console *console, const char *message)
{
    print_line(console, COLOR_BAD, "fixture: ", message);
}
