/* Loads, stores and cache operations. Finding their addresses and moving the data is in vector/. */
#include "softgpu/isa/access.h"
#include "softgpu/isa/operations.h"

const Operation load_8 = {.access = ACCESS_READ, .size = 1};
const Operation load_16 = {.access = ACCESS_READ, .size = 2};
const Operation load_32 = {.access = ACCESS_READ, .size = 4};
const Operation load_64 = {.access = ACCESS_READ, .size = 8};
const Operation load_96 = {.access = ACCESS_READ, .size = 12};
const Operation load_128 = {.access = ACCESS_READ, .size = 16};
const Operation store_8 = {.access = ACCESS_WRITE, .size = 1, .data_count = 1};
const Operation store_16 = {.access = ACCESS_WRITE, .size = 2, .data_count = 1};
const Operation store_32 = {.access = ACCESS_WRITE, .size = 4, .data_count = 1};
const Operation store_64 = {.access = ACCESS_WRITE, .size = 8, .data_count = 1};
const Operation store_96 = {.access = ACCESS_WRITE, .size = 12, .data_count = 1};
const Operation store_128 = {.access = ACCESS_WRITE, .size = 16, .data_count = 1};

/* There are no caches, but the host may still reorder between threads. A workgroup has only one. */
static Op *maintain_cache(Wave *wave, Op *op, CacheAction action)
{
    OBSERVE(wave->observer, cache, wave, op, action);
    if (op->memory.scope != SCOPE_WORKGROUP)
        atomic_thread_fence(memory_order_seq_cst);
    return op + 1;
}

static Op *invalidate(Wave *wave, Op *op)
{
    return maintain_cache(wave, op, CACHE_INVALIDATE);
}

static Op *write_back(Wave *wave, Op *op)
{
    return maintain_cache(wave, op, CACHE_WRITE_BACK);
}

static Op *write_back_and_invalidate(Wave *wave, Op *op)
{
    write_back(wave, op);
    return invalidate(wave, op);
}

const Operation cache_write_back_and_invalidate = {write_back_and_invalidate};
const Operation cache_invalidate = {invalidate};
const Operation cache_write_back = {write_back};
