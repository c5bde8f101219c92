/* trace_waves OBJECT KERNEL LINE: runs a kernel as tests/data/sanitizer/mutants/driver.hip does,
 * and prints a line for each wave with the addresses of the instructions that it executed. After
 * one comes
 * ":SPACE,ACCESS,START,END" for the span of each of its accesses. */
#include "base/file.h"
#include "base/text.h"
#include "data/sanitizer/mutants/shape.h"
#include "softgpu/isa/wave.h"
#include "softgpu/loader.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

enum { WAVES = THREADS / 64, STACK_SIZE = 4096 };

typedef struct {
    uint64_t base;
    Text lines[GROUPS][WAVES];
} Trace;

static Text *line_of(Trace *trace, const Wave *wave)
{
    return &trace->lines[wave->workgroup->id[0]][wave->index];
}

static void note_instruction(void *context, const Wave *wave, const Op *op)
{
    Trace *trace = context;
    text_printf(line_of(trace, wave), " %" PRIx64, op->pc - trace->base);
}

static void note_access(void *context, const Wave *wave, const Op *op, const MemoryAccess *access)
{
    static const char *const SPACES[] = {
        [SPACE_GLOBAL] = "memory", [SPACE_SCRATCH] = "scratch", [SPACE_LDS] = "LDS"};
    static const char *const ACCESSES[] = {
        [ACCESS_READ] = "read", [ACCESS_WRITE] = "write", [ACCESS_ATOMIC] = "atomic"};
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    for (uint64_t lanes = access->lanes; lanes; lanes &= lanes - 1) {
        uint64_t address = access->base + access->offsets->lane[first_lane(lanes)];
        first = MIN(first, address);
        last = MAX(last, address);
    }
    if (access->lanes)
        text_printf(line_of(context, wave), ":%s,%s,%" PRIu64 ",%" PRIu64, SPACES[access->space],
                    ACCESSES[access->access], first, last + access->size);
}

static bool run(const CodeObject *object, const LoadedObject *loaded, const Kernel *kernel,
                uint64_t line, Trace *trace)
{
    static struct {
        _Alignas(64) uint64_t arguments[128];
        unsigned in[INPUTS];
        unsigned out[2 * OUTPUTS];
    } data;
    data.arguments[0] = address_of(data.in);
    data.arguments[1] = address_of(data.out);
    data.arguments[2] = line;
    for (unsigned i = 0; i < INPUTS; i++)
        data.in[i] = INPUT(i);
    AUTO(Memory) memory = {0};
    bool ready = memory_add(&memory, (Allocation){address_of(&data), sizeof data});
    for (size_t i = 0; i < loaded->segments.count; i++)
        ready &= memory_add(&memory, loaded->segments.items[i]);

    const Observer observer = {trace, .instruction = note_instruction, .access = note_access};
    AUTO(Machine) machine = {architecture_find(object->target.processor), &memory,
                             .observer = &observer, .threads = 1};
    const Dispatch dispatch = {.descriptor = loaded->base + kernel->descriptor_address,
                               .kernarg = address_of(data.arguments),
                               .grid = {OUTPUTS, 1, 1},
                               .workgroup = {THREADS, 1, 1},
                               .dynamic_stack = STACK_SIZE};
    Stop stop;
    return ready && machine_dispatch(&machine, &dispatch, &stop);
}

int main(int count, char **words)
{
    AUTO(Arena) arena = {0};
    AUTO(Mapping) file = {0};
    AUTO(CodeObject) object = {0};
    AUTO(LoadedObject) loaded = {0};
    Kernels kernels = {0};
    uint64_t line = 0;
    Error error = {.message = "usage: trace_waves OBJECT KERNEL LINE"};
    if (count != 4 || !string_to_u64(words[3], &line) || !file_map(words[1], &file, &error) ||
        !code_object_open(&object, file.bytes, &error) ||
        !loaded_object_open(&loaded, &object, (Backing){-1}, &error) ||
        !code_object_kernels(&arena, &object, &kernels, &error) ||
        !kernels_find(kernels, words[2])) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    Trace trace = {loaded.base};
    for (size_t i = 0; i < GROUPS * WAVES; i++)
        trace.lines[i / WAVES][i % WAVES] = text_new(&arena);
    if (!run(&object, &loaded, kernels_find(kernels, words[2]), line, &trace))
        return 1;
    for (size_t i = 0; i < GROUPS * WAVES; i++)
        puts(trace.lines[i / WAVES][i % WAVES].data);
    return 0;
}
