/* Scalar loads and stores, and the clocks, which share their encoding. */
#include "softgpu/isa/access.h"
#include "softgpu/isa/set.h"

#include <time.h>

/* How many of `size` bytes at `offset` are inside the buffer, in whole words. */
static uint32_t bytes_in_range(Buffer buffer, uint64_t offset, uint32_t size)
{
    uint64_t end = (uint64_t)buffer.records * (buffer.stride ? buffer.stride : 1) & ~UINT64_C(3);
    if (offset >= end)
        return 0;
    return end - offset < size ? (uint32_t)(end - offset) : size;
}

static Op *apply_atomic(Wave *wave, Op *op, uint64_t address)
{
    unsigned words = op->operation->size / 4;
    if (address % op->operation->size != 0)
        return wave_fault(wave, op,
                          (Fault){SPACE_GLOBAL, ACCESS_ATOMIC, address, op->operation->size,
                                  first_lane(wave_exec(wave)), "an atomic must be aligned"});
    uint64_t old =
        access_atomically(op->operation, pointer_to(address), wave_pair(wave, op->memory.data[0]),
                          wave_pair(wave, op->memory.data[1]), DENORMAL_ALL);
    if (!op->memory.returns)
        return op + 1;
    wave_write(wave, op->destination, words, old);
    return wave_poll(wave, op, address ^ old);
}

Op *execute_scalar_transfer(Wave *wave, Op *op)
{
    const Operation *operation = op->operation;
    uint32_t *registers = &wave->scalar[op->destination];
    uint64_t offset = (uint32_t)wave_read(wave, &op->sources[0], 1) + (uint64_t)op->immediate;
    uint64_t base = wave_pair(wave, op->memory.base);
    uint32_t size = operation->size;
    if (op->traits & BUFFERED) {
        Buffer buffer = buffer_at(wave, op->memory.base);
        base = buffer.base;
        size = bytes_in_range(buffer, offset & ~UINT64_C(3), size);
        if (operation->access == ACCESS_ATOMIC && size < operation->size)
            size = 0;
        if (op->memory.returns)
            memset((char *)registers + size, 0, operation->size - size);
        if (size == 0)
            return op + 1;
    }

    uint64_t address = (base + offset) & ~UINT64_C(3);
    Window window;
    if (!access_window(wave, op, address, size, first_lane(wave_exec(wave)), &window))
        return NULL;
    if (operation->access == ACCESS_ATOMIC)
        return apply_atomic(wave, op, address);
    if (operation->access == ACCESS_WRITE)
        memcpy(pointer_to(address), registers, size);
    else
        memcpy(registers, pointer_to(address), size);
    return op->memory.coherent ? wave_poll(wave, op, address ^ registers[0]) : op + 1;
}

static uint64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* At 1 GHz. */
static Op *read_shader_clock(Wave *wave, Op *op)
{
    wave_set_pair(wave, op->destination, nanoseconds());
    return op + 1;
}

/* At 100 MHz. */
static Op *read_wall_clock(Wave *wave, Op *op)
{
    wave_set_pair(wave, op->destination, nanoseconds() / 10);
    return op + 1;
}

static const Operation load_256 = {.access = ACCESS_READ, .size = 32};
static const Operation load_512 = {.access = ACCESS_READ, .size = 64};
static const Operation shader_clock = {read_shader_clock, .size = 8};
static const Operation wall_clock = {read_wall_clock, .size = 8};

static const char *const widths[] = {"dword", "dwordx2", "dwordx4", NULL};

static const Instruction rows[] = {
    {"s_load_dword", SMEM, 0, &load_32},
    {"s_load_dwordx2", SMEM, 1, &load_64},
    {"s_load_dwordx4", SMEM, 2, &load_128},
    {"s_load_dwordx8", SMEM, 3, &load_256},
    {"s_load_dwordx16", SMEM, 4, &load_512},
    {"s_buffer_load_dword", SMEM, 8, &load_32, BUFFERED},
    {"s_buffer_load_dwordx2", SMEM, 9, &load_64, BUFFERED},
    {"s_buffer_load_dwordx4", SMEM, 10, &load_128, BUFFERED},
    {"s_buffer_load_dwordx8", SMEM, 11, &load_256, BUFFERED},
    {"s_buffer_load_dwordx16", SMEM, 12, &load_512, BUFFERED},
    {"s_store_dword", SMEM, 16, &store_32},
    {"s_store_dwordx2", SMEM, 17, &store_64},
    {"s_store_dwordx4", SMEM, 18, &store_128},
    {"s_buffer_store_dword", SMEM, 24, &store_32, BUFFERED},
    {"s_buffer_store_dwordx2", SMEM, 25, &store_64, BUFFERED},
    {"s_buffer_store_dwordx4", SMEM, 26, &store_128, BUFFERED},
    {"s_scratch_load_*", SMEM, 5, NULL, .variants = widths},
    {"s_scratch_store_*", SMEM, 21, NULL, .variants = widths},
    {"s_dcache_inv", SMEM, 32, &fence},
    {"s_dcache_wb", SMEM, 33, &fence},
    {"s_dcache_inv_vol", SMEM, 34, &fence},
    {"s_dcache_wb_vol", SMEM, 35, &fence},
    {"s_memtime", SMEM, 36, &shader_clock, NO_ADDRESS},
    {"s_memrealtime", SMEM, 37, &wall_clock, NO_ADDRESS},
    {"s_atc_probe", SMEM, 38, &nothing},
    {"s_atc_probe_buffer", SMEM, 39, &nothing},
    {"s_dcache_discard", SMEM, 40, &nothing},
    {"s_dcache_discard_x2", SMEM, 41, &nothing},
};

const Family scalar_memory_family = FAMILY("scalar memory", rows);
