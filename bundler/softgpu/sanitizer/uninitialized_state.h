/* What the detector's parts share: those for registers, for a kernel's accesses, and for the host.
 */
#pragma once

#include "softgpu/sanitizer/device_shadow.h"
#include "softgpu/sanitizer/propagation.h"
#include "softgpu/sanitizer/selection.h"
#include "softgpu/sanitizer/stack.h"

struct Uninitialized {
    FindingTable *findings;
    const Memory *memory;
    DeviceShadow device;
    Accessors accessors;
    Propagator *propagator;
};

typedef struct {
    Selection selection;
    RegisterShadow registers;
    Stack stack;
} WaveShadow;

/* Whether any instruction may change it. */
static inline bool wave_shadow_is_active(const WaveShadow *shadow)
{
    return shadow->registers.count > 0 || shadow->selection.lanes;
}

struct UninitializedGroup {
    struct Uninitialized *detector;
    const Task *task;
    Shadow lds;
    WaveShadow waves[WAVE_LIMIT];
};

/* Ordinary memory of the host's is as if registered. */
static inline AllocationKind kind_at(const struct Uninitialized *detector, uint64_t address)
{
    const Allocation *allocation = memory_find(detector->memory, address);
    return allocation ? allocation->kind : ALLOCATION_REGISTERED;
}

/* The first register of a transfer's destination, or of its data, is so far from the start. */
static inline unsigned transfer_file(const Op *op)
{
    return op->kind == OP_SCALAR_MEMORY ? 0 : FIRST_VECTOR_REGISTER;
}

/* The `operand`th operand of an atomic waits in these, since its result may take its registers. */
static inline unsigned staged_operand(unsigned operand)
{
    return FIRST_STAGING_REGISTER + 2 * operand;
}
