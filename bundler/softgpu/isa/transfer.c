/* The vector loads and stores. Finding their addresses and moving the data is in vector/. */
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

/* There are no caches to write back or invalidate, but the host may still reorder. */
static Op *order_memory(Wave *wave, Op *op)
{
    (void)wave;
    atomic_thread_fence(memory_order_seq_cst);
    return op + 1;
}

const Operation fence = {order_memory};
