/* The instruction decoder and executor. An input is a target and a shape of grid, a kernel
 * descriptor, and code. Each piece of the kernel's memory is a block of its own, so that the
 * sanitizer sees any access that the device should have refused. */
#include "softgpu/isa/grid.h"

#include <stdlib.h>

enum { HEADER_SIZE = 4 + sizeof(KernelDescriptor), DATA_SIZE = 1024 };

static void *add_block(Memory *memory, size_t size, AllocationKind kind)
{
    /* A load may run on to the end of its 64 bytes. */
    const size_t whole = (size + 63) / 64 * 64;
    void *block = memset(aligned_alloc(64, whole), 0, whole);
    if (!memory_add(memory, (Allocation){address_of(block), size, kind, kind != ALLOCATION_DEVICE}))
        abort();
    return block;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    if (size < HEADER_SIZE + 4)
        return -1;
    AUTO(Memory) memory = {0};
    void *code = add_block(&memory, size - HEADER_SIZE, ALLOCATION_CODE);
    KernelDescriptor *descriptor = add_block(&memory, sizeof *descriptor, ALLOCATION_MODULE);
    uint64_t *arguments = add_block(&memory, 64, ALLOCATION_RUNTIME);
    void *data = add_block(&memory, DATA_SIZE, ALLOCATION_DEVICE);

    memcpy(code, input + HEADER_SIZE, size - HEADER_SIZE);
    memcpy(descriptor, input + 4, sizeof *descriptor);
    descriptor->entry_offset = (int64_t)(address_of(code) - address_of(descriptor));
    descriptor->scratch_size %= 1024;
    arguments[0] = address_of(data);
    arguments[1] = 2 * DATA_SIZE;

    static const char *const paths[] = {"portable", "avx2", ""};
    setenv("FIXTURE_CPU_PATH", paths[input[1] % COUNT_OF(paths)], true);
    AUTO(Arena) arena = {0};
    const Architecture *architecture = architecture_at(input[0] % architecture_names(&arena).count);
    AUTO(Machine)
    machine = {architecture, &memory, .threads = 1, .instruction_limit = 2000};
    const Dispatch dispatch = {address_of(descriptor),
                               address_of(arguments),
                               {1U + input[2], 1U + input[3] % 2, 1},
                               {1U + input[3] / 2, 1, 1}};
    Stop stop;
    if (!machine_dispatch(&machine, &dispatch, &stop) && stop.kind > STOP_LIMIT)
        abort();

    free(code);
    free(descriptor);
    free(arguments);
    free(data);
    return 0;
}
