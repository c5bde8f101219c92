#include "softgpu/sanitizer/stack.h"

#include "softgpu/isa/grid.h"
#include "softgpu/isa/number.h"
#include "softgpu/sanitizer/operand.h"

/* From LLVM's AMDGPUUsage. The stack grows upward. */
enum { SGPR_RETURN_ADDRESS = 30, SGPR_STACK_POINTER = 32, HAS_SCRATCH_BUFFER = 1 << 0 };

void stack_reset(Stack *stack, const Grid *grid)
{
    shadow_reset(&stack->shadow, (uint64_t)grid->scratch_size * grid->allotment.lanes);
    stack->written_end = 0;
    stack->has_called = false;
}

ShadowAccess stack_access(Stack *stack, const Wave *wave, const MemoryAccess *access)
{
    EACH_LANE_OF(lane, stack->has_called && access->access == ACCESS_WRITE ? access->lanes : 0)
        stack->written_end =
            GREATER(stack->written_end, access->offsets->lane[lane] + access->size);
    return (ShadowAccess){&stack->shadow, access, 0, wave->scratch_size};
}

void stack_follow(Stack *stack, const Wave *wave, const Op *op)
{
    if (op->operation == &control_swap_pc) {
        stack->has_called |= op->destination == SGPR_RETURN_ADDRESS;
        return;
    }
    /* Through a buffer, the stack pointer counts the bytes of all lanes. */
    bool is_scaled = wave->workgroup->grid->descriptor.properties & HAS_SCRATCH_BUFFER;
    uint32_t top = wave->scalar[SGPR_STACK_POINTER] / (is_scaled ? wave->size : 1U);
    if (op->sources[0].index != SGPR_RETURN_ADDRESS || top >= stack->written_end)
        return;
    for (uint64_t lane = 0; lane < wave->size; lane++)
        shadow_forget(&stack->shadow, lane * wave->scratch_size + top, stack->written_end - top);
    stack->written_end = top;
}
