#include "softgpu/sanitizer/atomicity.h"

#include "softgpu/isa/operations.h"

static bool is_exchange(const Operation *operation)
{
    return operation->data_count == 2 || operation == &atomic_swap_32 ||
           operation == &atomic_swap_64;
}

/* Programs written for CUDA load a flag atomically by adding 0 to it. */
static bool only_reads(const Wave *wave, const Op *op, const MemoryAccess *access)
{
    const Operation *operation = op->instruction->operation;
    if (!op->memory.returns || op->kind == OP_SCALAR_MEMORY ||
        (operation != &atomic_add_32 && operation != &atomic_add_64 && operation != &atomic_or_32 &&
         operation != &atomic_or_64))
        return false;
    const Row *data = &wave->vector[op->memory.data[0]];
    for (uint64_t lanes = access->lanes; lanes; lanes &= lanes - 1)
        if (data[0].lane[first_lane(lanes)] || data[access->size / 8].lane[first_lane(lanes)])
            return false;
    return true;
}

/* Only a flat access has bits there, and those of a volatile one may be the same. */
static Atomicity atomicity_in_lds(const Op *op, bool stores, MemoryModel model)
{
    Scope scope = op->kind == OP_FLAT ? op->memory.scope : SCOPE_WAVE;
    if (model.stores_show_scope && scope != SCOPE_WAVE && scope != SCOPE_SYSTEM)
        return ATOMIC;
    return stores || scope != SCOPE_WAVE ? MAYBE_ATOMIC : NOT_ATOMIC;
}

/* A volatile store has the bits of an atomic one for the system, and is waited for at once. */
static bool may_be_plain(const Op *store, MemoryModel model)
{
    return !model.stores_show_scope || store->kind == OP_SCALAR_MEMORY ||
           (store->memory.scope == SCOPE_SYSTEM &&
            store[1].operation == &control_wait_for_counters);
}

Record record_of_kind(const Wave *wave, const Op *op, const MemoryAccess *access)
{
    MemoryModel model = wave->workgroup->grid->model;
    Scope scope = op->memory.scope;
    bool stores = access->access == ACCESS_WRITE;
    Atomicity near = scope >= SCOPE_WORKGROUP ? ATOMIC : stores ? MAYBE_ATOMIC : NOT_ATOMIC;
    Atomicity far = scope >= SCOPE_AGENT ? ATOMIC : NOT_ATOMIC;
    bool is_atomic = access->access == ACCESS_ATOMIC;
    if (is_atomic) {
        near = ATOMIC;
    } else if (access->space == SPACE_LDS) {
        near = op->memory.to_lds ? NOT_ATOMIC : atomicity_in_lds(op, stores, model);
    } else if (stores && may_be_plain(op, model)) {
        near = far = MAYBE_ATOMIC;
    }
    bool modifies = is_atomic && !only_reads(wave, op, access);
    return (Record){
        .near = near & 3,
        .far = far & 3,
        .modifies = modifies,
        .exchanges = is_atomic && is_exchange(op->instruction->operation),
        .returns = op->memory.returns && !stores,
        .kind = (stores || modifies ? RECORD_WRITE : RECORD_READ) + (near == ATOMIC),
    };
}

bool records_conflict(const Record *first, const Record *second, bool in_one_workgroup)
{
    Atomicity one = in_one_workgroup ? first->near : first->far;
    Atomicity other = in_one_workgroup ? second->near : second->far;
    if (one == NOT_ATOMIC || other == NOT_ATOMIC)
        return true;
    if (one == other)
        return one != ATOMIC;
    /* A store beside a sum or a maximum is meant to give it its first value. */
    const Record *sure = one == ATOMIC ? first : second;
    const Record *unsure = one == ATOMIC ? second : first;
    return record_writes(unsure) && sure->modifies && !sure->exchanges;
}

const char *record_deed(const Record *record)
{
    if (record->modifies)
        return "updates it atomically";
    return record_writes(record) ? "writes it" : "reads it";
}
