#include "softgpu/isa/shortcuts.h"

#include "softgpu/isa/operations.h"
#include "softgpu/isa/registers.h"

static Row *new_rows(Arena *arena, uint64_t value, unsigned words)
{
    char *room = ARENA_NEW(arena, char, words * sizeof(Row) + _Alignof(Row));
    Row *rows = (Row *)(room + -address_of(room) % _Alignof(Row));
    for (unsigned i = 0; i < words * WAVE_SIZE_LIMIT; i++)
        rows[i / WAVE_SIZE_LIMIT].lane[i % WAVE_SIZE_LIMIT] =
            (uint32_t)(value >> 32 * (i / WAVE_SIZE_LIMIT % 2));
    return rows;
}

/* False if the source is of a kind that has to be read anew each time. */
static bool give_rows(Arena *arena, SharedRows *shared, Source *source)
{
    if (source->kind <= SOURCE_VECTOR || source->type <= TYPE_MASK)
        return true;
    unsigned words = type_words(source->type);
    uint32_t word = (uint32_t)source->constant;
    if (source->kind == SOURCE_CONSTANT && words == 1) {
        Row **known = &shared->constants[(word * 0x9e3779b1 >> 16) % COUNT_OF(shared->constants)];
        if (!*known || (*known)->lane[0] != word)
            *known = new_rows(arena, word, 1);
        source->rows = *known;
    } else if (source->kind <= SOURCE_CONSTANT) {
        source->rows = new_rows(arena, source->constant, words);
    }
    return source->rows;
}

static bool is_modified(const Source *source)
{
    return source->modifiers || source->part != PART_WHOLE;
}

/* Lets the operation negate a source, where that is usual and the host does it for nothing. */
static void absorb_negation(Op *op, HostPath path)
{
    static const struct {
        const Operation *operation;
        const Operation *negating[3];
    } table[] = {
        {&vector_fused_f32,
         {&vector_less_product_f32, &vector_less_product_f32, &vector_product_less_f32}},
        {&vector_fused_f64,
         {&vector_less_product_f64, &vector_less_product_f64, &vector_product_less_f64}},
        {&vector_add_f64, {NULL, &vector_subtract_f64}},
    };
    for (size_t row = 0; row < COUNT_OF(table); row++) {
        for (unsigned i = 0; table[row].operation == op->instruction->operation && i < 3; i++) {
            if (op->sources[i].modifiers == MODIFY_NEGATE && table[row].negating[i]) {
                op->sources[i].modifiers = 0;
                op->operation = operation_on_path(table[row].negating[i], path);
                return;
            }
        }
    }
}

/* Whether it is packed into two registers, has no modifier, and may write the first at once. */
static bool is_plain_pair(const Op *op)
{
    const VectorFields *vector = &op->vector;
    bool is_pair =
        op->traits & PACKED && vector->words == 2 && !(vector->slow_reasons & SLOW_MODIFIED);
    for (unsigned i = 0; i < 3; i++)
        is_pair &=
            vector->high[i].kind != SOURCE_VECTOR || vector->high[i].index != op->destination;
    return is_pair;
}

/* Readies an op for its operation's `plain`, unless its result is modified. */
static void hasten(Arena *arena, SharedRows *shared, HostPath path, Op *op)
{
    if (op->kind != OP_VECTOR || !op->operation->lanes)
        return;
    VectorFields *vector = &op->vector;
    bool is_plain = op->execute == op->operation->execute && op->operation->plain &&
                    !(op->traits & PACKED) && vector->part == PART_WHOLE && !vector->clamp &&
                    !vector->scale && !vector->dpp.enabled;
    if (is_plain)
        absorb_negation(op, path);
    for (unsigned i = 0; i < 3; i++) {
        Source *source = &op->sources[i];
        is_plain &= give_rows(arena, shared, source) &&
                    (!is_modified(source) || source->kind == SOURCE_VECTOR);
        give_rows(arena, shared, &vector->high[i]);
    }
    vector->is_pair = is_plain_pair(op);
    if (!is_plain)
        return;
    for (unsigned i = 0; i < 3; i++) {
        Source *source = &op->sources[i];
        if (is_modified(source)) {
            if (!shared->modified)
                shared->modified = new_rows(arena, 0, 3 * 2);
            source->rows = &shared->modified[2 * i];
            vector->stages = true;
        }
        vector->has_scalars |= source->kind == SOURCE_SCALAR && source->rows;
        vector->places[i] =
            source->rows
                ? (RowPlace){address_of(source->rows), 0}
                : (RowPlace){offsetof(Wave, vector) + source->index * sizeof(Row), UINT64_MAX};
    }
    if (!vector->stages)
        op->execute = op->operation->plain;
}

/* Whether the next op of the run is sure to follow it, and its operands are all that it reads. */
static bool is_straight(const Op *op)
{
    if (op->kind != OP_SCALAR)
        return op->kind != OP_STOP;
    const Operation *operation = op->operation;
    return (operation->result != TYPE_NONE || operation->writes & IMPLICIT_SCC) &&
           !(operation->reads & IMPLICIT_M0) && operation != &control_call &&
           operation != &control_swap_pc;
}

/* Whether a later op overwrites the op's carry before any can read it, as is usual. */
static bool drops_carry(const Op *op)
{
    const unsigned first = op->vector.mask_destination;
    uint64_t live = first == SGPR_NULL ? 0 : first_lanes(op->allotment.lanes / 32U);
    for (op++; live && is_straight(op); op++) {
        uint64_t written = 0;
        for (const Operand *used = op->operands; used < op->operands + op->operand_count; used++) {
            if (used->file != FILE_SGPR || used->index > first + 1 ||
                used->index + used->count <= first)
                continue;
            uint64_t words = first_lanes(used->count) << 1 >> (first + 1 - used->index);
            if (used->use & USE_READ && words & live)
                return false;
            written |= used->use & USE_WRITE ? words : 0;
        }
        live &= ~written;
    }
    return !live;
}

static uint8_t plain_size(const Op *op)
{
    const Access access = op->operation->access;
    const bool loads = access == ACCESS_READ && !op->memory.coherent && !op->memory.to_lds;
    const bool stores = access == ACCESS_WRITE && op->kind != OP_SCALAR_MEMORY;
    return (loads || stores) && !(op->traits & BUFFERED) ? op->operation->size : 0;
}

/* Those of its registers that can be ramps. */
static uint64_t ramps_among(const Operand *operand)
{
    if (!operand_is_vector(operand) || operand->index >= RAMP_LIMIT)
        return 0;
    return first_lanes(operand->count) << operand->index;
}

/* It takes none yet. */
static void list_ramps(Op *op)
{
    const bool overwrites =
        op->kind != OP_VECTOR || (op->operation->lanes && !op->vector.dpp.enabled);
    for (const Operand *used = op->operands; used < op->operands + op->operand_count; used++) {
        op->ramps.others |= ramps_among(used);
        if (used->use & USE_READ || !overwrites)
            op->ramps.kept |= ramps_among(used);
    }
}

/* Lets it take its sources as ramps, or its address, unless one of those cannot be a ramp. */
static void take_ramps(Op *op)
{
    enum { FIRST_CREDIT = 256 };
    const bool computes = op->kind == OP_VECTOR;
    RampFields ramps = {.credit = FIRST_CREDIT};
    for (const Operand *used = op->operands; used < op->operands + op->operand_count; used++) {
        const bool is_read = used->use & USE_READ;
        const bool matters = operand_is_vector(used) && (computes || used->slot == 0);
        if (matters && used->index + used->count > RAMP_LIMIT)
            return;
        *(matters && is_read ? &ramps.taken : &ramps.others) |= ramps_among(used);
        if (!matters && is_read)
            ramps.kept |= ramps_among(used);
    }
    for (unsigned i = 0; i < 3; i++) {
        const Source *source = &op->sources[i];
        ramps.sources[i] =
            sizeof(Ends) * (source->kind == SOURCE_VECTOR ? source->index : RAMP_LIMIT);
    }
    op->ramps = ramps;
    if (computes)
        op->execute = *op->operation->on_ramps;
}

/* A ramp is not worth making if its next reader wants a row. */
static bool can_use_ramps(const Op *op, uint64_t wanted_as_rows)
{
    const Operation *operation = op->operation;
    if (op->kind == OP_VECTOR)
        return op->execute == operation->plain && *operation->on_ramps &&
               !(op->vector.words && ramps_among(&op->operands[0]) & wanted_as_rows);
    return !operation->execute &&
           (op->kind == OP_LDS || op->kind == OP_FLAT || op->kind == OP_GLOBAL);
}

static uint64_t signature_of(const Op *op)
{
    const bool is_notable = op->kind >= OP_SCALAR_MEMORY || op->counters || op->traits & JUMPS ||
                            op->operation == &control_swap_pc;
    uint64_t signature = SIGNATURE_ANY | (is_notable ? SIGNATURE_NOTABLE : 0);
    for (const Operand *used = op->operands; used < op->operands + op->operand_count; used++)
        signature |= operand_signature(used);
    return signature;
}

void shortcuts_take(Arena *arena, SharedRows *shared, HostPath path, Op *ops, size_t count)
{
    for (Op *op = ops; op < ops + count; op++) {
        hasten(arena, shared, path, op);
        op->signature = signature_of(op);
    }
}

void shortcuts_take_unobserved(HostPath path, Op *ops, size_t count)
{
    uint64_t wanted_as_rows = 0;
    while (count > 0) {
        Op *op = &ops[--count];
        if (op->kind == OP_STOP || op->execute == registers_stop_unallotted)
            continue;
        if (op->kind >= OP_SCALAR_MEMORY)
            op->memory.plain_size = plain_size(op);
        if (op->kind == OP_VECTOR && op->operation->carries &&
            op->vector.mask_destination != SGPR_EXEC && drops_carry(op))
            op->vector.gives_mask = false;
        list_ramps(op);
        if (can_use_ramps(op, wanted_as_rows)) {
            take_ramps(op);
        } else if (op->ramps.others && op->execute != op->operation->plain) {
            op->ramps.on_rows = op->execute;
            op->execute = operation_on_path(&ramps_to_rows, path)->execute;
        }
        wanted_as_rows = (wanted_as_rows & ~(op->ramps.others | op->ramps.taken)) | op->ramps.kept;
    }
}

bool shortcuts_can_skip(const Op *op)
{
    return (op->operation == &nothing || op->operation == &control_wait_for_counters) &&
           registers_are_allotted(op);
}
