/* A wave's scratch, in which a function's frame is as if unwritten again once it has returned.
 * Otherwise what an earlier call left would hide a variable that a later one does not set. */
#pragma once

#include "softgpu/isa/operations.h"
#include "softgpu/isa/wave.h"
#include "softgpu/sanitizer/shadow.h"

typedef struct {
    Shadow shadow;        /* one lane's bytes after another's */
    uint32_t written_end; /* no lane has written beyond this since the first call */
    bool has_called;      /* as LLVM's convention has it, so it has a stack pointer */
} Stack;

void stack_reset(Stack *stack, const Grid *grid);

/* Notes an access to scratch, and says where it is in the shadow. */
ShadowAccess stack_access(Stack *stack, const Wave *wave, const MemoryAccess *access);

static inline bool is_call_or_return(const Op *op)
{
    return op->operation == &control_swap_pc || op->operation == &control_set_pc;
}

/* Call it before each such op. */
void stack_follow(Stack *stack, const Wave *wave, const Op *op);
