/* What passes between the CPU device and whoever starts a program on it: the device's settings,
 * which go in by the environment, and its log, which comes back in a file.
 *
 * Each event is in the file before the call that caused it returns, so a log survives an abort
 * or a kill. Any number of processes may write to one log. */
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
/* The log's path. The file is made if need be, and only ever grows. */
#define DEVICE_EVENTS_VARIABLE "FIXTURE_DEVICE_REPORT"
/* Absolute paths, one a line, of the files whose loading is of interest. */
#define DEVICE_WATCH_VARIABLE "FIXTURE_DEVICE_WATCH"
/* How many threads run workgroups. The default is one for each processor. */
#define DEVICE_THREADS_VARIABLE "FIXTURE_DEVICE_THREADS"
/* How many compute units the device reports. */
#define DEVICE_COMPUTE_UNITS_VARIABLE "FIXTURE_DEVICE_COMPUTE_UNITS"
enum { DEVICE_DEFAULT_COMPUTE_UNITS = 32, DEVICE_COMPUTE_UNIT_LIMIT = 1024 };
/* "1" turns the sanitizer on. */
#define DEVICE_SANITIZE_VARIABLE "FIXTURE_DEVICE_SANITIZE"
/* For messages: the names of the buffers that the program will allocate, in that order and one a
 * line, without the empty buffers. It is read at the first HIP call. */
#define DEVICE_BUFFERS_VARIABLE "FIXTURE_DEVICE_BUFFERS"

/* The exit status of a program that the device stopped because it cannot go on. */
enum { DEVICE_STOP_STATUS = 125 };

/* How its last line on standard error then starts, if the log itself is the trouble. */
#define DEVICE_EVENTS_FAILURE "the CPU device cannot write its report"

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
    EVENT_UNFINISHED = 10,  /* the kernel's name; the count is 0 once all its launches have ended */
    EVENT_REFUSED = 11,     /* a launch failed with HIP's error, and the program goes on */
    EVENT_NO_MEMORY = 12,   /* so did an allocation, though a GPU might have had the memory */
    EVENT_EXHAUSTED = 13,   /* the host cannot keep the device going; as EVENT_UNSUPPORTED */
    EVENT_FINDING = 14,     /* see finding_text; one with a count of 0 was withdrawn */
    EVENT_OMITTED = 15,     /* counts the findings beyond the limits */
    EVENT_WAVES = 16,       /* where a running kernel's waves are; the count is 0 once outdated */
    EVENT_END,
} DeviceEvent;

typedef struct {
    const char *name;
    uint64_t count;
} KernelDispatches;

/* A message that the device also wrote to the standard error of its process. */
typedef struct {
    const char *text;
    uint64_t stream; /* that process's error_stream_identity() */
} Complaint;

/* Equal in two processes whose standard error is the same file, pipe or terminal. */
uint64_t error_stream_identity(void);

typedef enum { FINDING_RACE, FINDING_WAIT, FINDING_UNINITIALIZED, FINDING_KIND_COUNT } FindingKind;

/* "race", "wait", "uninitialized" */
const char *finding_kind_name(FindingKind kind);

typedef struct {
    const char *instruction; /* "ds_read_b32 at reduce+0x68", "hipMemcpyAsync at main+0x4c" */
    const char *source;      /* "kernels/reduce.hip:16"; NULL without a line table */
} FindingSite;

typedef struct {
    FindingKind kind;
    const char *kernel;  /* "reduce(float*)"; NULL if neither site is in a kernel */
    const char *message; /* what the sites did, in their order, and to which bytes */
    uint64_t count;      /* how often it happened */
    FindingSite sites[2];
} Finding;

/* So many of each kind are listed, so no kind that was found is missing. */
enum { FINDING_LIMIT = 64 };

typedef struct {
    LIST(Finding) listed;
    uint64_t omitted;
} Findings;

/* The text of its event. */
const char *finding_text(Arena *arena, const Finding *finding);

/* The texts come from the program, so they may hold any bytes but NUL. Lists are in order, and
 * without repeats. */
typedef struct {
    bool opened;
    Strings loaded;
    Strings watched;                /* the lines of DEVICE_WATCH_VARIABLE whose files were loaded */
    uint64_t dispatches;            /* that the program asked for and the device started */
    LIST(KernelDispatches) kernels; /* by their first dispatch */
    Strings unfinished;             /* kernels that were queued or running when a process ended */
    Strings refused;                /* launches, each with the rule that it broke */
    Findings findings;              /* the sanitizer's; the device does not print them */
    /* Where the waves of the unfinished kernels were shortly before the end, a line for each place:
     * "3 waves of scan(int*) at a barrier: s_barrier at scan+0x58 (scan.hip:14)". */
    Strings waves;

    /* The first of each kind as a whole message, or NULL. */
    const char *fault;        /* kernel, instruction, work-item, address and nearest allocation */
    const char *trap;         /* with the assertion's text, if there is one */
    const char *unsupported;  /* by name */
    const char *wrong_target; /* the file's targets, the device's, and the flag that mends it */
    const char *exhausted;
    LIST(Complaint) complaints; /* all of the five kinds above */
    const char *no_memory;
    const char *hidden; /* names the variable */
} EventLog;

/* An absent or empty file is an empty log, and a last event that a kill cut short is left out.
 * A link, a pipe, a file over 64 MB and any other damage are STATUS_INVALID. An interrupt does not
 * stop it. */
MUST_CHECK bool event_log_read(Arena *arena, const char *path, EventLog *events, Error *error);

/* The device's side. Its user serialises the calls. Start it as `{0}` and set `path`. A forked
 * child cleans it up, and so opens its own. */
typedef struct {
    const char *path; /* NULL writes nothing */
    pid_t process;    /* that opened it, or 0 */
    Fd appending;
    uint8_t *mapping; /* through which counts change, at no call's cost */
} EventWriter;
void EventWriter_cleanup(EventWriter *writer);

/* Where one count stands in the file. Start it as `{0}`. */
typedef struct {
    pid_t process;
    off_t offset;
    int64_t count;
} EventTally;

MUST_CHECK bool event_writer_add(EventWriter *writer, DeviceEvent event, const char *text,
                                 Error *error);
/* Changes the count of an event that has one. The file grows only with a tally's first change in a
 * process, and only that reads the text. */
MUST_CHECK bool event_writer_count(EventWriter *writer, EventTally *tally, DeviceEvent event,
                                   const char *text, int64_t change, Error *error);

/* The same, for those who leave the writer, its lock and its failure to their caller. */
typedef void CountEvent(EventTally *tally, DeviceEvent event, const char *text, int64_t change);
