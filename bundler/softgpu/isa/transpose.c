#include "softgpu/isa/transpose.h"

#include "softgpu/isa/access.h"
#include "softgpu/isa/number.h"

enum { WORDS_LIMIT = 4, HALF_WAVE = 32 };

/* The sizes are constants wherever this is inlined. */
__attribute__((always_inline)) static inline void transpose(const Op *op, Row *rows, unsigned words,
                                                            unsigned width)
{
    unsigned count = 32 * words / width;
    bool is_lds = op->kind == OP_LDS;
    unsigned step = is_lds ? 16 / count : 1;
    Row read[WORDS_LIMIT + 1];
    memcpy(read, rows, words * sizeof(Row));
    memset(&read[words], 0, sizeof(Row));
    for (unsigned lane = 0; lane < op->allotment.lanes; lane++) {
        unsigned reader = is_lds ? lane / 16 * 16 + lane % 16 / count
                                 : lane % HALF_WAVE / 8 * 8 + lane / HALF_WAVE * count +
                                       lane % 8 / count * HALF_WAVE;
        const Row *from = &read[lane % count * width / 32];
        unsigned shift = lane % count * width % 32;
        uint32_t column[WORDS_LIMIT + 1] = {0};
#pragma GCC unroll 16
        for (unsigned i = 0; i < count; i++, reader += step) {
            uint64_t pair =
                from[0].lane[reader] | (32 % width ? (uint64_t)from[1].lane[reader] << 32 : 0);
            uint64_t placed = (uint64_t)low_bits((uint32_t)(pair >> shift), width)
                              << i * width % 32;
            column[i * width / 32] |= (uint32_t)placed;
            column[i * width / 32 + 1] |= (uint32_t)(placed >> 32);
        }
        for (unsigned word = 0; word < words; word++)
            rows[word].lane[lane] = column[word];
    }
}

void transpose_loaded(const Op *op, Row *rows)
{
    const Operation *operation = op->operation;
    if (operation == &transposed_lds_4)
        transpose(op, rows, 2, 4);
    else if (operation == &transposed_lds_6)
        transpose(op, rows, 3, 6);
    else if (operation == &transposed_lds_8 || operation == &transposed_global_8)
        transpose(op, rows, 2, 8);
    else if (operation == &transposed_lds_16 || operation == &transposed_global_16_of_64)
        transpose(op, rows, 2, 16);
    else if (operation == &transposed_global_16)
        transpose(op, rows, 4, 16);
    else if (operation == &transposed_global_8_of_64)
        transpose(op, rows, 1, 8);
}

static Op *transfer(Wave *wave, Op *op)
{
    const Operation *plain = op->kind == OP_LDS ? &lds_transfer : &flat_transfer;
    return operation_on_path(plain, wave->workgroup->set->path)->execute(wave, op);
}

/* Each of the upper 32 lanes reads on from where the lane 32 below it ends. */
static Op *transfer_by_halves(Wave *wave, Op *op)
{
    unsigned address_words = op->memory.base == NO_REGISTER ? 2 : 1;
    Row *addresses = &wave->vector[op->memory.address];
    Row saved[2] = {addresses[0], addresses[1]};
    for (unsigned lane = 0; lane < HALF_WAVE; lane++) {
        uint64_t address = saved[0].lane[lane] | (uint64_t)saved[1].lane[lane] << 32;
        for (unsigned word = 0; word < address_words; word++)
            addresses[word].lane[HALF_WAVE + lane] =
                (uint32_t)((address + op->operation->size) >> 32 * word);
    }
    Op *next = transfer(wave, op);
    for (unsigned word = 0; word < address_words; word++) {
        if (op->memory.address + word - op->destination >= op->operation->size / 4U)
            addresses[word] = saved[word];
    }
    return next;
}

static Op *load(Wave *wave, Op *op)
{
    uint64_t active = wave_exec(wave);
    if (active == 0)
        return op + 1;
    if (active != wave->lanes)
        return wave_stop(wave, op, STOP_UNSUPPORTED, "it is defined only with every lane active");
    bool by_halves = op->kind != OP_LDS && wave->size > HALF_WAVE;
    Op *next = by_halves ? transfer_by_halves(wave, op) : transfer(wave, op);
    transpose_loaded(op, &wave->vector[op->destination]);
    return next;
}

#define TRANSPOSED(bytes) {load, .size = (bytes), .access = ACCESS_READ}

const Operation transposed_lds_4 = TRANSPOSED(8);
const Operation transposed_lds_6 = TRANSPOSED(12);
const Operation transposed_lds_8 = TRANSPOSED(8);
const Operation transposed_lds_16 = TRANSPOSED(8);
const Operation transposed_global_8 = TRANSPOSED(8);
const Operation transposed_global_16 = TRANSPOSED(16);
const Operation transposed_global_8_of_64 = TRANSPOSED(4);
const Operation transposed_global_16_of_64 = TRANSPOSED(8);
