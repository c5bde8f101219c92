/* What `fixture inspect` finds in a binary: as JSON, and as the text that is made from that. */
#pragma once

#include "cli/disassembler.h"
#include "codeobj/container.h"

/* One run, which may look at several files. */
typedef struct {
    const Invocation *invocation;
    const Target *target;  /* only code that fits it; NULL for all */
    const uint64_t *index; /* only that one among those; NULL for all */
    const char *kernel;    /* only the kernels that it names, in detail; NULL for all */
    bool disassemble;
    bool always_hash;
    Disassembler disassembler;

    size_t kernels_found;
    const char *near_kernel; /* what `kernel` may misspell */
    uint64_t disassembled;   /* bytes */
    bool warned;
    Strings runnable;  /* the targets of the code that runs on `target` */
    Strings obstacles; /* why some does not */
} Inspection;

/* Adds "format", "code_objects" and so on to `into`. */
MUST_CHECK bool inspection_add_container(Inspection *inspection, const Container *container,
                                         json_t *into, Error *error);
/* Adds "kernel_count" and "kernels" to a code object's row. */
MUST_CHECK bool inspection_add_kernels(Inspection *inspection, const CodeObject *object,
                                       json_t *row, Error *error);

/* Of a long list of kernels it says only the first, unless `all`. */
void inspection_say_container(const Invocation *invocation, const json_t *container, bool all);
void inspection_say_bundle(const Invocation *invocation, const json_t *result, bool all);
