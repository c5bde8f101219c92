/* What passes between the CPU device and whoever starts a program on it: the device's settings,
 * which go in by the environment, and its report, which comes back in a file.
 *
 * Each event is in the file before the call that caused it returns, so a report survives an abort
 * or a kill. Any number of processes may write to one report. */
#pragma once

#include "base/file.h"
#include "base/list.h"

#include <sys/types.h>

/* The device, for path_of_installed. Append a version from DEVICE_OLDEST_ABI to DEVICE_NEWEST_ABI.
 * The versions differ as ROCm's do, so preload the one that the program needs, and only that. */
#define DEVICE_LIBRARY_FOLDER "lib/fixture"
#define DEVICE_LIBRARY_PREFIX "libamdhip64.so."
enum { DEVICE_OLDEST_ABI = 5, DEVICE_NEWEST_ABI = 7 };

/* Required: a target id. A feature that it leaves out accepts code built for either setting. */
#define DEVICE_TARGET_VARIABLE "FIXTURE_DEVICE_TARGET"
/* The report's path. The file is made if need be, and only ever grows. */
#define DEVICE_REPORT_VARIABLE "FIXTURE_DEVICE_REPORT"
/* Absolute paths, one a line, of the files whose loading is of interest. */
#define DEVICE_WATCH_VARIABLE "FIXTURE_DEVICE_WATCH"
/* How many threads run workgroups. The default is one for each processor. */
#define DEVICE_THREADS_VARIABLE "FIXTURE_DEVICE_THREADS"

/* The exit status of a program that the device stopped because it cannot go on. */
enum { DEVICE_STOP_STATUS = 125 };

/* The numbers are stored. */
typedef enum {
    EVENT_OPENED = 1,       /* a process began to use the device; the text is its target */
    EVENT_LOADED = 2,       /* a code object was loaded; the text is its file, or "memory" */
    EVENT_WATCHED = 3,      /* ...and it is that watched file, or has the very same bytes */
    EVENT_DISPATCHED = 4,   /* the text is the kernel's name */
    EVENT_FAULT = 5,        /* a kernel touched memory that is not its own; the program aborts */
    EVENT_TRAP = 6,         /* a kernel trapped or failed an assertion; the program aborts */
    EVENT_UNSUPPORTED = 7,  /* an instruction, call or target; it ends with DEVICE_STOP_STATUS */
    EVENT_WRONG_TARGET = 8, /* a load or launch failed with HIP's error, and the program goes on */
    EVENT_HIDDEN = 9,       /* a *_VISIBLE_DEVICES variable hides the device; the program goes on */
} DeviceEvent;

typedef struct {
    const char *name;
    uint64_t count;
} KernelDispatches;

/* The texts come from the program, so they may hold any bytes but NUL. */
typedef struct {
    bool opened;
    Strings loaded;                 /* in order, without repeats */
    Strings watched;                /* the lines of DEVICE_WATCH_VARIABLE whose files were loaded */
    uint64_t dispatches;            /* that the program asked for and the device started */
    LIST(KernelDispatches) kernels; /* in the order of their first dispatch */

    /* The first of each kind as a whole message, or NULL. The first four also went to the
     * program's standard error. */
    const char *fault;        /* kernel, instruction, work-item, address and nearest allocation */
    const char *trap;         /* with the assertion's text, if there is one */
    const char *unsupported;  /* by name */
    const char *wrong_target; /* the file's targets, the device's, and the flag that mends it */
    const char *hidden;       /* names the variable */
} DeviceReport;

/* An absent or empty file is an empty report, and a last event that a kill cut short is left out.
 * A link, a pipe, a file over 64 MB and any other damage are STATUS_INVALID. */
MUST_CHECK bool device_report_read(Arena *arena, const char *path, DeviceReport *report,
                                   Error *error);

/* The device's side. Its user serialises the calls. Start it as `{0}` and set `path`. */
typedef struct {
    const char *path; /* NULL writes nothing */
    pid_t process;    /* that opened the descriptors; a forked child opens its own */
    Fd appending;
    Fd updating;
} ReportWriter;
void ReportWriter_cleanup(ReportWriter *writer);

/* Where one kernel's count stands in the file. Start it as `{0}`. */
typedef struct {
    pid_t process;
    off_t offset;
    uint64_t count;
} ReportTally;

MUST_CHECK bool report_writer_add(ReportWriter *writer, DeviceEvent event, const char *text,
                                  Error *error);
/* Counts one dispatch. The file grows only with a kernel's first. */
MUST_CHECK bool report_writer_count(ReportWriter *writer, ReportTally *tally, const char *kernel,
                                    Error *error);
