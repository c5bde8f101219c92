/* Moves the data of one vector memory instruction, once its encoding has found the addresses. Every
 * function that can give false has then stopped the wave at the lowest lane at fault. */
#pragma once

#include "softgpu/isa/access.h"
#include "softgpu/isa/vector/ends.h"
#include "softgpu/isa/vector/fill.h"
#include "softgpu/isa/vector/gather.h"

#define move_in_lds ON_PATH(move_in_lds)
#define move_in_scratch ON_PATH(move_in_scratch)
#define move_in_global ON_PATH(move_in_global)
#define move_along ON_PATH(move_along)
#define move_deliver ON_PATH(move_deliver)

enum { MOVE_WORDS_LIMIT = 4 };

typedef struct {
    Wave *wave;
    Op *op;
    uint32_t size;      /* of what each lane moves; it may be narrowed to one word at a time */
    const Row *data[2]; /* what is stored, or an atomic's operands */
    Row *results;       /* the destination itself, or `rows` */
    Row *loaded;        /* where in them the next load or atomic leaves what it read */
    Row rows[MOVE_WORDS_LIMIT];
} Move;

/* Keeps what is read out of the registers until move_finish. */
static inline void move_hold_back(Move *move)
{
    move->results = move->loaded = move->rows;
}

/* A plain load goes straight to its registers, so a lane's address may be gone once it has been
 * served. */
static inline void move_start(Move *move, Wave *wave, Op *op)
{
    const Operation *operation = op->operation;
    move->wave = wave;
    move->op = op;
    move->size = operation->size;
    move->data[0] = &wave->vector[op->memory.data[0]];
    move->data[1] = &wave->vector[op->memory.data[1]];
    move->results = move->loaded = &wave->vector[op->destination];
    if (operation->access != ACCESS_READ || operation->size < 4 || op->memory.to_lds)
        move_hold_back(move);
    if (op->traits & HIGH_HALF && operation->access == ACCESS_WRITE) {
        EACH_LANE_BELOW(lane, wave->size)
            move->rows[0].lane[lane] = move->data[0]->lane[lane] >> 16;
        move->data[0] = move->rows;
    }
}

/* Each lane's address is `base` plus 64 bits of its own. */
typedef struct {
    uint64_t base;
    const Row *low;
    const Row *high;
} Addresses;

static const Row zero_row;

static inline const Row *optional_row(const Wave *wave, uint16_t index)
{
    return index == NO_REGISTER ? &zero_row : &wave->vector[index];
}

/* In these two, it is `base` plus the lane's word of `own`. */
MUST_CHECK bool move_in_lds(Move *move, uint32_t base, const Row *own, uint64_t lanes);
MUST_CHECK bool move_in_scratch(Move *move, uint32_t base, const Row *own, uint64_t lanes);

MUST_CHECK bool move_in_global(Move *move, const Addresses *addresses, uint64_t lanes);

/* Whether the op takes its addresses as ramps, and they are, in a whole wave. */
static inline bool addresses_are_ramps(const Wave *wave, const Op *op)
{
    const uint64_t taken = op->ramps.taken;
    return taken && !(taken & ~wave->ramps) && wave_is_whole(wave);
}

/* Not zero where an offset is above `last`, which is below 2^31. */
static ALWAYS_INLINE Ends ends_beyond(Ends offsets, uint32_t last)
{
    return (offsets | (last - offsets)) >> 31;
}

/* Not zero where a ramp has another step. */
static ALWAYS_INLINE Ends ends_out_of_step(Ends ramp, uint32_t step)
{
    return changed_bits(ramp - RAMP_ENDS * step);
}

/* Later waves mostly go on from there, and the host's own prefetcher loses track between them.
 * Beyond the LDS there may be no page, which the host would look for each time. */
static ALWAYS_INLINE void prefetch_beyond(AddressSpace space, const uint8_t *run, uint32_t size)
{
    enum { LANES_AHEAD = 512, LINE_SIZE = 64 };
    for (size_t skip = 0; space == SPACE_GLOBAL && skip < RAMP_LANES * size; skip += LINE_SIZE)
        __builtin_prefetch(pointer_to(address_of(run) + LANES_AHEAD * size + skip));
}

/* These two move `size` bytes for each of `count` lanes that are side by side. */

static ALWAYS_INLINE void load_side_by_side(Row *to, uint32_t size, AddressSpace space,
                                            const uint8_t *base, const Ends *offsets,
                                            unsigned count)
{
    EACH_RUN(first, count) {
        const uint8_t *from = base + (*offsets)[first / 8];
        prefetch_beyond(space, from, size);
        if (size > 4)
            load_wide(to, first, size, from);
        else
            load_narrow(&to->lane[first], size, from);
    }
}

static ALWAYS_INLINE void store_side_by_side(AddressSpace space, uint8_t *base, const Ends *offsets,
                                             uint32_t size, const Row *from, unsigned count)
{
    EACH_RUN(first, count) {
        uint8_t *to = base + (*offsets)[first / 8];
        prefetch_beyond(space, to, size);
        if (size > 4)
            store_wide(to, size, from, first);
        else
            store_narrow(to, size, &from->lane[first]);
    }
}

/* A plain load of whole words. False unless the offsets are level, or a word apart: a lane's words
 * may overlap the next one's, as where a compiler has joined x[i] and x[i + 1]. */
static ALWAYS_INLINE bool load_words(Row *to, uint32_t size, AddressSpace space,
                                     const uint8_t *base, const Ends *offsets, unsigned count)
{
    if (ends_are_zero(ends_out_of_step(*offsets, 4))) {
        for (const Row *end = to + size / 4; to < end; to++, base += 4)
            load_side_by_side(to, 4, space, base, offsets, count);
        return true;
    }
    if (!is_level(*offsets))
        return false;
    for (const Row *end = to + size / 4; to < end; to++, base += 4) {
        EACH_RUN(first, count)
            spread_word(&to->lane[first], base + (*offsets)[first / 8]);
    }
    return true;
}

/* The commonest accesses of all need no Move: a whole wave's plain load of words, and its store of
 * a word for each lane, side by side. `access` is 1 for the second of two. False for any other. */
static ALWAYS_INLINE bool move_plainly(Wave *wave, const Op *op, unsigned access,
                                       AddressSpace space, uint8_t *base, const Ends *offsets)
{
    const uint32_t size = op->memory.plain_size;
    if (op->memory.returns)
        return size >= 4 && load_words(&wave->vector[op->destination + access * size / 4], size,
                                       space, base, offsets, wave->size);
    if (size != 4 || wave->ramps & op->ramps.kept || !ends_are_zero(ends_out_of_step(*offsets, 4)))
        return false;
    store_side_by_side(space, base, offsets, 4, &wave->vector[op->memory.data[access]], wave->size);
    return true;
}

/* Any access of a whole wave that nothing observes, at offsets that are a ramp in the window. */
MUST_CHECK bool move_along(Move *move, AddressSpace space, Window window, const Ends *offsets);

Op *move_deliver(Move *move);

/* Gives the active lanes what was read, if they lack it. Returns what an Execute function should.
 */
static inline Op *move_finish(Move *move)
{
    const MemoryFields *memory = &move->op->memory;
    bool is_due = memory->returns && (move->results == move->rows || memory->coherent);
    return is_due ? move_deliver(move) : move->op + 1;
}
