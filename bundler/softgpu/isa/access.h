/* The check that stands between a kernel and the host's memory, and what is done once it passes. */
#pragma once

#include "softgpu/isa/launch.h"

/* A stretch of host memory in which an access of a given size is allowed at offsets 0 to `last`. */
typedef struct {
    uint8_t *base;
    uint32_t last; /* below 2^31, for the host's gathers */
} Window;

/* A compiler may widen a load as far as its alignment goes, past the end of the object. So a load
 * that starts inside an allocation may run on to the end of its block of this size. */
enum { VECTOR_LOAD_BLOCK = 16, SCALAR_LOAD_BLOCK = 64 };

/* Finds the window around an access of `size` bytes by `op`, or stops the wave and gives false. */
MUST_CHECK bool access_window(Wave *wave, Op *op, uint64_t address, uint32_t size, unsigned lane,
                              Window *window);

/* Applies an atomic operation at an aligned place that other threads use. Returns the old value. */
uint64_t access_atomically(const Operation *operation, void *place, uint64_t first, uint64_t second,
                           unsigned denormals);

/* A buffer descriptor. */
typedef struct {
    uint64_t base;
    uint32_t stride;
    uint32_t records;
    bool swizzled;
    bool adds_lane;        /* to the index */
    uint32_t index_stride; /* how many records are interleaved, if it is swizzled */
} Buffer;

static inline Buffer buffer_at(const Wave *wave, unsigned first_register)
{
    const uint32_t *words = &wave->scalar[first_register];
    return (Buffer){
        .base = words[0] | (uint64_t)(words[1] & 0xffff) << 32,
        .stride = words[1] >> 16 & 0x3fff,
        .swizzled = words[1] >> 31,
        .records = words[2],
        .index_stride = 8U << (words[3] >> 21 & 3),
        .adds_lane = words[3] >> 23 & 1,
    };
}

Execute execute_scalar_transfer;

/* Loads and stores by their size in bits, and a fence, for the tables. */
extern const Operation load_8, load_16, load_32, load_64, load_96, load_128, store_8, store_16,
    store_32, store_64, store_96, store_128, fence, nothing;
