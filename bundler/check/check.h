/* Runs a manifest's checks on a tree, in parallel, each in a sandbox of its own. */
#pragma once

#include "base/digest.h"
#include "base/logger.h"
#include "check/tags.h"
#include "check/verdict.h"
#include "check/wrapper.h"
#include "image/image.h"
#include "manifest/manifest.h"

typedef enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU, DEVICE_NONE } DeviceChoice;

/* "auto", "gpu", "cpu" or "none". */
const char *device_choice_name(DeviceChoice choice);
/* `otherwise` for NULL, or for any other word. */
DeviceChoice device_choice_named(const char *name, DeviceChoice otherwise);

enum { CHECK_DEFAULT_MEMORY_MIB = 16 * 1024 };

/* Where a check that fails leaves what it gave, in a folder of its name. */
typedef struct {
    const char *path; /* NULL keeps nothing */
    /* Whether a file may be written. It may change the name, and any thread calls it. */
    bool (*allows)(const void *context, const char **file, Error *error);
    const void *context;
} KeepFolder;

typedef struct {
    const Manifest *manifest;
    const char *root;   /* absolute, with links resolved */
    Strings missing;    /* names of fixtures that no check may use, whatever is at their paths */
    const char *remedy; /* the command line that makes a missing fixture, or NULL */
    Map recorded;       /* a fixture's name, to the Digest that its file must have */
    bool bundled;       /* the tree came out of a bundle */
    const char *cache;  /* the folder that remembers files' digests, or NULL */

    /* Expected files to write. Of the checks that have one, the first that holds otherwise writes
     * it, and the later ones are compared with it. */
    Strings record;
    KeepFolder keep;

    TagFilter tags;
    bool sanitize; /* every check, whatever it says */
    DeviceChoice device;
    const char *rocm;      /* --rocm, or NULL. No install is sought unless a GPU is to be used. */
    const System *system;  /* if set, checks run in it, and see its install */
    ToolchainImage *image; /* where a program runs that this machine cannot link; may be NULL */
    Wrapper wrapper;
    uint64_t memory_limit; /* in bytes, for each process; 0 is none */
    unsigned jobs;
    bool isolated;
    const Logger *logger;
} CheckOptions;

typedef enum {
    CHECK_PASSED,
    CHECK_FAILED,
    CHECK_NOT_RUN,
    CHECK_RECORDED,
    CHECK_SKIPPED
} CheckStatus;

typedef struct {
    const char *path;
    Digest digest;
} CheckFile;

typedef struct {
    const Check *check;
    CheckStatus status;
    Reason reason;       /* of one that failed or was not run */
    const char *message; /* what went wrong, or what was proved; may be NULL */
    DeviceChoice device; /* DEVICE_NONE if none was chosen */
    const char *target;  /* the device's; NULL if none was chosen */
    bool simulated;      /* its GPU was the wrapper's */
    const char *image;   /* the one that it ran in, or NULL */
    bool counted;        /* false where the device cannot observe dispatches */
    uint64_t dispatches;
    Strings unchecked; /* the expectations that the device cannot observe */
    Strings refused;   /* the launches that the device refused, each with its reason */
    bool sanitized;
    Findings findings;     /* expected or not */
    LIST(CheckFile) files; /* what defined it: the manifest, its inputs and its expected files */
    Strings recorded;      /* the expected files that it wrote */
    Strings kept;
    double seconds;
    const char *out; /* the ends of what a check that did not pass wrote; NULL if nothing */
    const char *err;
} CheckResult;

typedef LIST(CheckResult) CheckResults;

/* The results are in the order of `checks`. It fails only if we are interrupted, or if our own
 * install is incomplete. */
MUST_CHECK bool checks_run(Arena *arena, const CheckOptions *options, Checks checks,
                           CheckResults *results, Error *error);
