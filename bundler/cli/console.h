/* Standard error: notes, warnings, errors, and in a terminal a progress line. */
#pragma once

#include "base/logger.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { COLOR_PLAIN, COLOR_BOLD, COLOR_GOOD, COLOR_BAD, COLOR_DOUBTFUL } Color;

/* Writes text, which must be escaped already. The colour shows only in a terminal, and not under
 * NO_COLOR. */
void print_colored(FILE *stream, Color color, const char *text);

typedef struct {
    Logger logger;
    pthread_mutex_t lock;
    bool verbose;
    bool interactive;
    bool progress_shown;
    char label[64]; /* of the work whose progress is being measured */
    double began;   /* when that work was first reported */
    uint64_t done_at_first;
    double heard; /* when it was last reported */
    double drawn;
} Console;

/* The console must stay where it is, since its logger points to it. */
void console_open(Console *console);
/* Takes the progress line away, before results are printed. */
void console_settle(Console *console);
void console_error(Console *console, const char *message);
