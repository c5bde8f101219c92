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
    Row *loaded;        /* where the next load or atomic leaves what it read */
    Row rows[MOVE_WORDS_LIMIT];
} Move;

static inline void move_start(Move *move, Wave *wave, Op *op)
{
    move->wave = wave;
    move->op = op;
    move->size = op->operation->size;
    move->loaded = move->rows;
    move->data[0] = &wave->vector[op->memory.data[0]];
    move->data[1] = &wave->vector[op->memory.data[1]];
    if (op->traits & HIGH_HALF && op->operation->access == ACCESS_WRITE) {
        EACH_LANE(lane)
            move->rows[0].lane[lane] = move->data[0]->lane[lane] >> 16;
        move->data[0] = move->rows;
    }
}

MUST_CHECK bool move_in_lds(Move *move, const Row *offsets, uint64_t lanes);
MUST_CHECK bool move_in_scratch(Move *move, const Row *offsets, uint64_t lanes);
/* `addresses` is two rows. */
MUST_CHECK bool move_in_global(Move *move, const Row *addresses, uint64_t lanes);

/* Gives the active lanes what was read. Returns what an Execute function should. */
Op *move_finish(Move *move);
