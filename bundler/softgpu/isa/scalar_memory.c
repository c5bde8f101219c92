/* Scalar loads and stores, and the clocks, which share their encoding. */
#include "softgpu/isa/access.h"
#include "softgpu/isa/operations.h"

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

static Op *transfer(Wave *wave, Op *op)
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
    static const Row no_offsets;
    access_announce(
        wave, op,
        (MemoryAccess){SPACE_GLOBAL, operation->access, size, 0, 1, address, &no_offsets});
    if (operation->access == ACCESS_ATOMIC)
        return apply_atomic(wave, op, address);
    if (operation->access == ACCESS_WRITE)
        memcpy(pointer_to(address), registers, size);
    else
        memcpy(registers, pointer_to(address), size);
    return op->memory.coherent ? wave_poll(wave, op, address ^ registers[0]) : op + 1;
}

const Operation scalar_transfer = {transfer};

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

const Operation load_256 = {.access = ACCESS_READ, .size = 32};
const Operation load_512 = {.access = ACCESS_READ, .size = 64};
const Operation shader_clock = {read_shader_clock, .size = 8};
const Operation wall_clock = {read_wall_clock, .size = 8};
