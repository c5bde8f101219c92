/* One run of one check: its sandbox, its device, and what came of it. */
#pragma once

#include "check/check.h"
#include "check/device.h"
#include "check/linking.h"
#include "codeobj/target.h"
#include "rocm/install.h"
#include "softgpu/event_log.h"

enum { CHECK_OUTPUT_LIMIT = 16 * 1024 * 1024 };
/* The CPU device's log, in the stage's side folder. */
#define EVENT_FILE "report"

/* Where a check runs. */
typedef struct {
    DeviceChoice device; /* DEVICE_CPU or DEVICE_GPU; DEVICE_NONE until one is chosen */
    Target target;
    /* Of DEVICE_GPU: */
    const Gpu *gpu;       /* NULL where the wrapper is to simulate one */
    const char *override; /* its HSA_OVERRIDE_GFX_VERSION, or NULL */
    const Install *install;
    const char *runtime; /* the path of its libamdhip64 */
} Placement;

/* A file to write: `head`, and then `body`. */
typedef struct {
    const char *path;
    Bytes head;
    Bytes body;
} SavedFile;

typedef LIST(SavedFile) SavedFiles;

/* Fill in `options`, `check`, `placement`, `system` and `threads`, and zero what you do not need.
 */
typedef struct {
    const CheckOptions *options;
    const Check *check;
    Placement placement;
    const System *system; /* where it runs; NULL is this machine */
    unsigned threads;     /* its share of the processors */
    Strings to_record;    /* of its expected files */
    bool npy_as_bytes;    /* a .npy file is read header and all */

    Arena arena;
    LIST(Mapping) mappings;
    Stage stage;
    SandboxCommand command; /* without arguments */
    const char *tools;      /* the launcher's and the CPU device's folder, as a command sees it */

    Outcome outcome;
    EventLog events;        /* empty on a GPU */
    const char *fault;      /* the one that the check expects, once it has happened */
    bool sanitized;         /* it ran, on the CPU device and under the sanitizer */
    bool killed_for_memory; /* by the host */
    bool unlinkable;        /* its system lacks something that the program needs to start */
    bool counted;
    uint64_t dispatches;
    Strings unchecked;
    const char *proof;     /* what a pass has shown; may be NULL */
    SavedFiles recordings; /* by their paths in the root */
    SavedFiles evidence;   /* for --keep, by their paths in the check's folder */
} Execution;
void Execution_cleanup(Execution *execution);

/* A path of the root, as we see it and as the check does. */
const char *execution_file(Execution *execution, const char *path);
const char *execution_file_inside(Execution *execution, const char *path);

/* A file's bytes, until the clean-up. */
MUST_CHECK bool execution_map(Execution *execution, const char *file, Bytes *bytes, Error *error);

/* Adds to what a pass has shown. */
void execution_prove(Execution *execution, const char *proof);

/* Whether an expected file is to be written, and not compared with. */
bool execution_records(const Execution *execution, const char *path);
/* Notes what such a file is to hold if the check passes. It rejects a second opinion on one. */
MUST_CHECK bool execution_record(Execution *execution, SavedFile file, Verdict *verdict);

bool execution_wants_sanitizer(const Execution *execution);

/* Sets up the stage with the check's files, and the command with its device. */
MUST_CHECK bool execution_open(Execution *execution, Verdict *verdict);

/* Asks about the file that commands of an open execution see at `path`. */
Linking execution_linking(Execution *execution, const char *name, const char *path);
