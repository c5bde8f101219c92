/* A check: something to run on a device, and what must come of it. Paths are plain and relative
 * to the root. */
#pragma once

#include "manifest/element_type.h"
#include "manifest/fixture.h"
#include "softgpu/event_log.h"

typedef enum { CHECK_RUN, CHECK_LAUNCH, CHECK_GEMM } CheckKind;

/* The key that stands for it in a manifest. */
const char *check_kind_name(CheckKind kind);

/* A number passes within either. */
typedef struct {
    double absolute;
    double relative;
} Tolerance;

/* Of a launch's buffer, or of a file that a program writes. */
typedef struct {
    Position position;
    const char *name; /* the buffer's, or the file's path */
    size_t argument;  /* a buffer's index in LaunchCheck.arguments */
    const char *file; /* NULL means that `sha256` is what counts */
    Digest sha256;
    const ElementType *type; /* as given here, or else on the buffer; may be NULL */
    Tolerance tolerance;
} ExpectedArray;

typedef LIST(ExpectedArray) ExpectedArrays;

/* Whether a file's name says that it is NumPy's: .npy or .npz, in any letter case. */
bool is_numpy_name(const char *path);

/* Of standard output or error. At most one of the two is set. */
typedef struct {
    const char *file;
    const char *contains;
} ExpectedStream;

typedef struct {
    Strings arguments; /* without the program's name; path_of is already a path under mount */

    int exit_code;
    bool has_exit_code;  /* `exit` was written; else it is 0, or a reference's last line */
    uint64_t dispatches; /* at least so many */
    ExpectedStream out;
    ExpectedStream err;
    const char *reference_file; /* may be NULL */
    Tolerance reference_tolerance;
    ExpectedArrays files;
} RunCheck;

typedef enum { BUFFER_ZEROED, BUFFER_FILE, BUFFER_RANDOM } BufferFill;

typedef struct {
    const char *name;
    BufferFill fill;
    const char *file;        /* of BUFFER_FILE, which has the size of the file's data */
    uint64_t size;           /* of the others, in bytes: above 0, and whole elements */
    uint64_t seed;           /* of BUFFER_RANDOM */
    const ElementType *type; /* NULL if not given; BUFFER_RANDOM has one */
} LaunchBuffer;

typedef struct {
    Position position;
    bool is_buffer;
    LaunchBuffer buffer;
    Bytes value; /* of any other argument: its little-endian bytes */
} LaunchArgument;

typedef struct {
    const char *kernel;
    uint32_t grid[3]; /* in workgroups; a dimension that was not given is 1 */
    uint32_t block[3];
    uint32_t shared; /* bytes of dynamic LDS */
    LIST(LaunchArgument) arguments;
    ExpectedArrays expected;
} LaunchCheck;

typedef struct {
    const char *transpose; /* "NN", "NT", "TN" or "TT" */
    uint32_t m;
    uint32_t n;
    uint32_t k;
    uint32_t batch;
    const char *kernel; /* a pattern for fnmatch; "*" if not given */
    uint32_t count;     /* UINT32_MAX for `all` */
} GemmCheck;

typedef struct {
    const char *name;
    const char *stem; /* NAME, where a list of targets makes its name NAME@TARGET; else its name */
    const char *target;     /* that TARGET, the only one that it runs as; else NULL */
    Position position;      /* of the name */
    size_t index;           /* in Manifest.checks */
    const char *about;      /* NULL if there is none */
    bool needs_gpu;         /* by `needs: gpu`, or by HSA_TOOLS_LIB in its environment */
    double timeout;         /* in seconds, above 0 */
    Strings environment;    /* NAME=VALUE; path_of is already a path under mount */
    Strings tags;           /* as written */
    uint32_t compute_units; /* that the CPU device reports; 0 if not given */
    bool sanitize;          /* by its own key, the manifest's, or `findings` */

    bool expects_fault;
    bool expects_finding[FINDING_KIND_COUNT];

    /* What it tests: a program or a file to run, or anything but a program to load as a module. */
    const Fixture *subject;
    Fixtures loads; /* the subject must load each of these */

    CheckKind kind;
    RunCheck run;
    LaunchCheck launch;
    GemmCheck gemm;

    /* The fixtures that it names itself, each once. See manifest_fixtures_for for the rest. */
    Fixtures needs;
    Strings inputs;   /* the data files that it reads, other than fixtures */
    Strings expected; /* the files that its results are compared with */
} Check;

typedef LIST(const Check *) Checks;
