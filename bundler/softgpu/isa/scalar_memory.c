/* Scalar loads and stores, and the clocks, which share their encoding. */
#include "softgpu/isa/access.h"
#include "softgpu/isa/number.h"
#include "softgpu/isa/operations.h"

#include <time.h>

static const Row no_offsets;

/* How many of `size` bytes at `offset` are inside the buffer, in whole words or a narrower whole.
 */
static uint32_t bytes_in_range(Buffer buffer, uint64_t offset, uint32_t size)
{
    uint64_t unit = LESSER(size, 4);
    uint64_t end = (uint64_t)buffer.records * (buffer.stride ? buffer.stride : 1) & -unit;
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
    Row data[2][2];
    for (unsigned i = 0; i < 4; i++)
        data[i / 2][i % 2].lane[0] = wave->scalar[op->memory.data[i / 2] + i % 2];
    Row rows[2];
    op->operation->combine(&(Atomics){
        pointer_to(address), &no_offsets, 1, {data[0], data[1]}, rows, DENORMAL_ALL, true});
    uint64_t old = rows[0].lane[0] | (words == 2 ? (uint64_t)rows[1].lane[0] << 32 : 0);
    if (!op->memory.returns)
        return op + 1;
    wave_write(wave, op->destination, words, old);
    return wave_poll(wave, op, address ^ old);
}

static void load(const Op *op, uint32_t *registers, const uint8_t *from, uint32_t size)
{
    if (size >= 4) {
        memcpy(registers, from, size);
        return;
    }
    uint32_t value = size == 1 ? from[0] : from[0] | (uint32_t)from[1] << 8;
    *registers = op->traits & SIGNED ? (uint32_t)sign_extend(value, 8 * size) : value;
}

__attribute__((noinline)) static Op *transfer(Wave *wave, Op *op)
{
    const Operation *operation = op->operation;
    uint32_t *registers = &wave->scalar[op->destination];
    uint64_t offset = (uint32_t)wave_read(wave, &op->sources[0], 1) + (uint64_t)op->immediate;
    uint64_t base = wave_pair(wave, op->memory.base);
    uint32_t size = operation->size;
    const uint64_t aligned = -(uint64_t)LESSER(size, 4);
    if (op->traits & BUFFERED) {
        Buffer buffer = buffer_at(wave, op->memory.base);
        base = buffer.base;
        size = bytes_in_range(buffer, offset & aligned, size);
        if (operation->access == ACCESS_ATOMIC && size < operation->size)
            size = 0;
        if (op->memory.returns)
            memset((char *)registers + size, 0, GREATER(operation->size, 4U) - size);
        if (size == 0)
            return op + 1;
    }

    uint64_t address = (base + offset) & aligned;
    Window window;
    if (!access_window(wave, op, address, size, first_lane(wave_exec(wave)), &window))
        return NULL;
    access_announce(
        wave, op,
        (MemoryAccess){SPACE_GLOBAL, operation->access, size, 0, 1, address, &no_offsets});
    if (operation->access == ACCESS_ATOMIC)
        return apply_atomic(wave, op, address);
    if (operation->access == ACCESS_WRITE)
        memcpy(pointer_to(address), registers, size);
    else
        load(op, registers, pointer_to(address), size);
    return op->memory.coherent ? wave_poll(wave, op, address ^ registers[0]) : op + 1;
}

/* Every wave starts with a few plain loads, of the words that the wave before it read. */
static Op *transfer_quickly(Wave *wave, Op *op)
{
    const uint32_t size = op->memory.plain_size;
    const uint64_t address = wave_pair(wave, op->memory.base) + (uint64_t)op->immediate +
                             (uint32_t)wave_read(wave, &op->sources[0], 1);
    if (UNLIKELY(address % 4 != 0 || !access_is_known(wave, op, address)))
        return transfer(wave, op);
    uint32_t *registers = &wave->scalar[op->destination];
    if (size == 4)
        memcpy(registers, pointer_to(address), 4);
    else if (size == 8)
        memcpy(registers, pointer_to(address), 8);
    else if (size == 16)
        memcpy(registers, pointer_to(address), 16);
    else
        return transfer(wave, op);
    return op + 1;
}

const Operation scalar_transfer = {transfer_quickly};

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
