/* What the launcher is to do, and how it answers. Both ends are of one build, so the stored form
 * may change freely.
 *
 * `launcher RUNTIME FOLDER` reads FOLDER/plan. It loads the object once and runs each step, and
 * after each appends one StepMark to FOLDER/progress. For the first step that is STEP_DIFFERS it
 * writes each output buffer to FOLDER/buffer-INDEX. It explains a failure on standard error. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "manifest/check.h"

#define PLAN_FILE "plan"
#define PROGRESS_FILE "progress"
#define BUFFER_FILE_FORMAT "buffer-%zu"
#define LAUNCHER_MESSAGE_PREFIX "launcher: "

/* A place in a kernel's arguments, or in a buffer, that gets an address within a buffer. */
typedef struct {
    uint32_t offset;
    uint32_t buffer;
    uint64_t displacement;
} PlanPointer;
typedef LIST(PlanPointer) PlanPointers;

/* Paths are as the launcher sees them, and may be NULL. */
typedef struct {
    uint64_t size;
    const char *name; /* for the device's messages; may be NULL */
    const char *file; /* what it starts as */
    uint8_t filler;   /* with no file, each of its bytes */
    PlanPointers pointers;

    bool output;          /* it is read back after the step */
    const char *expected; /* the bytes that an output should end with; with none it "differs" */
    /* If above 0, the output is that many arrays of one length. It reads as their sum, in f64. */
    uint32_t parts;
    ElementType part_type; /* its name is not kept, and it is no small float */
} PlanBuffer;

/* Its buffers are made for it alone, so no step depends on what another left. */
typedef struct {
    const char *kernel;
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t shared;
    LIST(PlanBuffer) buffers;
    Bytes arguments;
    PlanPointers pointers;
} PlanStep;

/* With no object, the launcher only asks the runtime for a device. */
typedef struct {
    const char *object;
    LIST(PlanStep) steps;
} Plan;

typedef enum { STEP_AGREES = '=', STEP_DIFFERS = '!' } StepMark;

/* Its exit statuses, clear of those that a wrapper or a crash would give. */
typedef enum {
    LAUNCHER_DONE = 0,
    LAUNCHER_HOST = 80, /* too little memory or disk, or a runtime that does not load */
    LAUNCHER_NO_DEVICE,
    LAUNCHER_WRONG_TARGET,
    LAUNCHER_NOT_LOADED,
    LAUNCHER_NOT_DISPATCHED,
    LAUNCHER_FAULT,
} LauncherStatus;

Bytes plan_encode(Arena *arena, const Plan *plan);
/* The plan borrows the bytes. Every pointer is checked to lie in its place and name a buffer. */
MUST_CHECK bool plan_decode(Arena *arena, Bytes bytes, Plan *plan, Error *error);
