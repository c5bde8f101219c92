/* Moves the data of one vector memory instruction, once its encoding has found the addresses. Every
 * function that can give false has then stopped the wave at the lowest lane at fault. */
#pragma once

#include "softgpu/isa/access.h"
#include "softgpu/isa/vector/gather.h"
#include "softgpu/isa/vector/path.h"

#define move_in_lds ON_PATH(move_in_lds)
#define move_in_scratch ON_PATH(move_in_scratch)
#define move_scattered ON_PATH(move_scattered)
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

MUST_CHECK bool move_scattered(Move *move, const Addresses *addresses, uint64_t lanes);

static inline uint64_t lane_address(const Addresses *addresses, unsigned lane)
{
    return addresses->base +
           (addresses->low->lane[lane] | (uint64_t)addresses->high->lane[lane] << 32);
}

/* Whether each of the first `count` lanes goes on where the one before it ends. */
static ALWAYS_INLINE bool are_contiguous(const Addresses *addresses, uint32_t size, unsigned count)
{
    const uint32_t *low = addresses->low->lane;
    const uint32_t *high = addresses->high->lane;
    if ((uint64_t)low[0] + size * (count - 1) != low[count - 1])
        return false;
    Words wanted;
    for (unsigned lane = 0; lane < HOST_WORDS; lane++)
        wanted[lane] = size * lane;
    wanted += low[0];
    Words differences = {0};
    EACH_HALF(start, count) {
#pragma GCC unroll 8
        for (size_t i = 0; i < HALF_ROW; i += HOST_WORDS, wanted += size * HOST_WORDS)
            differences |=
                (words_at(&low[start + i]) ^ wanted) | (words_at(&high[start + i]) ^ high[0]);
    }
    return words_are_zero(differences);
}

/* The usual access of a whole wave, which needs one check of its bounds. False if it is not. A load
 * may be of several words, as where a compiler has joined those of x[i] and x[i + 1]. */
static ALWAYS_INLINE bool move_contiguous(const Move *move, uint32_t size,
                                          const Addresses *addresses, unsigned count)
{
    const uint64_t address = lane_address(addresses, 0);
    if (!are_contiguous(addresses, size, count) ||
        !access_is_known(move->wave, move->op, address, size * (count - 1)))
        return false;
    if (move->op->operation->access != ACCESS_READ) {
        row_store(pointer_to(address), size, move->data[0], count);
        return true;
    }
    for (uint32_t skip = 0; skip < move->size; skip += 4)
        row_load(&move->loaded[skip / 4], size, pointer_to(address + skip), count);
    return true;
}

MUST_CHECK static ALWAYS_INLINE bool move_in_global(Move *move, const Addresses *addresses,
                                                    uint64_t lanes)
{
    const unsigned count = lanes_reach(lanes);
    const uint32_t size = move->size;
    const bool is_in_words = size == 4 || (size > 4 && move->op->operation->access == ACCESS_READ &&
                                           !move->op->memory.coherent);
    if ((lanes == ALL_LANES || lanes == UINT32_MAX) && !move->wave->observer &&
        move->op->operation->access != ACCESS_ATOMIC &&
        ((is_in_words && move_contiguous(move, 4, addresses, count)) ||
         (size == 2 && move_contiguous(move, 2, addresses, count)) ||
         (size == 1 && move_contiguous(move, 1, addresses, count))))
        return true;
    return move_scattered(move, addresses, lanes);
}

Op *move_deliver(Move *move);

/* Gives the active lanes what was read, if they lack it. Returns what an Execute function should.
 */
static inline Op *move_finish(Move *move)
{
    const MemoryFields *memory = &move->op->memory;
    bool is_due = memory->returns && (move->results == move->rows || memory->coherent);
    return is_due ? move_deliver(move) : move->op + 1;
}
