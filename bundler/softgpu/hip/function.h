/* A kernel of a loaded module. */
#pragma once

#include "codeobj/metadata.h"
#include "softgpu/event_log.h"

/* A kernel's arguments may take up this many bytes. */
enum { KERNARG_SIZE_LIMIT = 1024 * 1024 };

typedef struct {
    const void *handle;
    struct Module *module;
    const char *name;
    const void *stub; /* by which the program launches it, or NULL */
    uint64_t descriptor;
    KernelMetadata metadata;
    uint32_t kernarg_size; /* that holds every argument */
    uint32_t dynamic_lds_limit;
    EventTally dispatches;
    EventTally unfinished;
} Function;

/* Call it with the lock held. */
bool function_is_valid(const Function *function);
