/* The one runtime object that the HIP API forces on us. */
#pragma once

#include "codeobj/target.h"
#include "softgpu/dispatch.h"
#include "softgpu/event_log.h"
#include "softgpu/hip/handles.h"
#include "softgpu/hip/slots.h"
#include "softgpu/hip/work.h"
#include "softgpu/host_call.h"

/* Programs size their grids by this. Every workgroup that they then expect to be resident is. */
enum { WORKGROUPS_PER_UNIT_LIMIT = 32 };

typedef enum { LIMIT_STACK, LIMIT_PRINTF_FIFO, LIMIT_HEAP, LIMIT_COUNT } DeviceLimit;

/* `lock` guards all of it. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;

    /* Set by the first call. */
    bool started;
    bool visible;
    Target target; /* as it was given: features may be open */
    const Architecture *architecture;
    unsigned threads;
    unsigned compute_units;
    bool sanitize;
    Strings buffer_names; /* of the blocks, in the order of their making */
    Strings watched;
    uint64_t memory_size;

    size_t limits[LIMIT_COUNT];
    unsigned device_flags;

    /* A running kernel reads it without the lock, so only the queue's work removes from it. */
    Memory memory;
    Slots slots;
    uint64_t blocks_made;
    uint64_t memory_used;
    Memory reserved;  /* the addresses of virtual memory */
    Memory mapped;    /* the parts of them that have memory */
    uint64_t unloads; /* counts them */

    HostCalls host_calls;

    /* NULL unless `sanitize` is set. The queue's running work uses them without the lock. */
    struct FindingTable *findings;
    struct Sanitizer *sanitizer;
    DeviceOrder order;

    Queue queue;
    struct Executor *executor; /* only the queue's running work uses it, and without the lock */

    Handles streams;
    Handles events;
    Handles graphs;
    Handles nodes;
    bool knows_node_types;
    unsigned first_node_type;
    Handles captures;
    uint64_t captures_begun;
    Handles pools;
    const void *current_pool; /* NULL for the default one */
    Handles physicals;
    Handles modules;
    LIST(void *) unloaded; /* modules that are kept for the sanitizer */
    Handles functions;
    Handles host_symbols;

    pthread_mutex_t log_lock; /* guards the rest instead, and is taken last */
    EventWriter event_writer;
    Strings notes[EVENT_END]; /* what runtime_note has recorded */
} Runtime;

extern Runtime runtime;

void runtime_lock(void);
void runtime_unlock(void);

/* Sets `threads`, `compute_units`, `sanitize` and `buffer_names` from the environment. */
void runtime_read_settings(void);

/* The target with its features settled, as a GPU has them. */
Target runtime_full_target(void);

/* These work with or without the lock. */

void runtime_record(DeviceEvent event, const char *text);
void runtime_count(EventTally *tally, DeviceEvent event, const char *text, int64_t change);
/* Records why a call failed. A program may fail in a loop, so only the first few causes count. */
PRINTF_LIKE(2, 3) void runtime_note(DeviceEvent event, const char *format, ...);
/* Writes a line to standard error. */
void runtime_tell(const char *message);
/* Records a problem, and tells it. */
void runtime_complain(DeviceEvent event, const char *message);
/* Ends the program over something that the device cannot do, or that the host has no memory or
 * threads left for. */
#define runtime_stop(...) runtime_end(EVENT_UNSUPPORTED, __VA_ARGS__)
#define runtime_give_up(...) runtime_end(EVENT_EXHAUSTED, __VA_ARGS__)
_Noreturn PRINTF_LIKE(2, 3) void runtime_end(DeviceEvent event, const char *format, ...);
/* Ends it as the real runtime does after a fault or a trap. `last_words` is what the kernel itself
 * has just written to standard error, or "". */
_Noreturn void runtime_abort(DeviceEvent event, const char *message, const char *last_words);
