/* Moves the data of one vector memory instruction, once its encoding has found the addresses. Every
 * function that can give false has then stopped the wave at the lowest lane at fault. */
#pragma once

#include "softgpu/isa/access.h"
#include "softgpu/isa/vector/path.h"
#include "softgpu/isa/vector/row.h"

#define move_in_lds ON_PATH(move_in_lds)
#define move_in_scratch ON_PATH(move_in_scratch)
#define move_in_global ON_PATH(move_in_global)
#define move_finish ON_PATH(move_finish)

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

/* Gives the active lanes what was read. Returns what an Execute function should. */
Op *move_finish(Move *move);
