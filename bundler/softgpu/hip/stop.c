#include "softgpu/hip/stop.h"

#include "base/demangle.h"
#include "base/text.h"
#include "softgpu/hip/runtime.h"
#include "softgpu/symbolizer.h"

#include <inttypes.h>

static void add_instruction(Text *text, Symbolizer *symbolizer, const Stop *stop,
                            const Function *function)
{
    if (*stop->mnemonic)
        text_printf(text, "instruction %s at ", stop->mnemonic);
    else if (stop->kind == STOP_FAULT)
        text_add(text, "a jump to ");
    else
        text_printf(text, "the bytes %08" PRIx32 " %08" PRIx32 " at ", stop->words[0],
                    stop->words[1]);
    text_add(text,
             site_text(text->arena, symbolize_pc(symbolizer, &function->module->loaded, stop->pc)));
}

static void add_culprit(Text *text, Symbolizer *symbolizer, const Stop *stop,
                        const Function *function)
{
    text_printf(text, "kernel %s, ", symbol_text(text->arena, function->name));
    add_instruction(text, symbolizer, stop, function);
    text_printf(text, ", work-item %s of workgroup %s", indices_text(text->arena, stop->work_item),
                indices_text(text->arena, stop->workgroup));
}

static void add_nearest_allocation(Text *text, Symbolizer *symbolizer, const Memory *memory,
                                   uint64_t address)
{
    const Allocation *nearest = memory_nearest(memory, address);
    if (!nearest) {
        text_add(text, "; there is no allocation");
        return;
    }
    text_printf(text, "; the nearest allocation is %s at 0x%" PRIx64 " (%s%s), and the address is ",
                count_text(text->arena, nearest->size, "byte"), nearest->address,
                symbolize_allocation(symbolizer, nearest), nearest->read_only ? ", read-only" : "");
    uint64_t end = nearest->address + nearest->size;
    if (address < nearest->address)
        text_printf(text, "%s before its start",
                    count_text(text->arena, nearest->address - address, "byte"));
    else if (address >= end)
        text_printf(text, "%s past its end", count_text(text->arena, address - end, "byte"));
    else
        text_printf(text, "at offset %" PRIu64 " in it", address - nearest->address);
}

static void add_fault(Text *text, Symbolizer *symbolizer, const Stop *stop, const Memory *memory)
{
    static const char *const ACCESSES[] = {
        [ACCESS_READ] = "read",
        [ACCESS_WRITE] = "write",
        [ACCESS_ATOMIC] = "atomic update",
        [ACCESS_EXECUTE] = "fetch",
    };
    static const char *const SPACES[] = {
        [SPACE_GLOBAL] = "address",
        [SPACE_SCRATCH] = "scratch offset",
        [SPACE_LDS] = "LDS offset",
    };
    text_printf(text, ": %s of %s at %s 0x%" PRIx64, ACCESSES[stop->access],
                count_text(text->arena, stop->size, "byte"), SPACES[stop->space], stop->address);
    if (stop->space == SPACE_GLOBAL)
        add_nearest_allocation(text, symbolizer, memory, stop->address);
}

static const char *opening_of(StopKind kind)
{
    switch (kind) {
    case STOP_FAULT:
        return "Memory access fault by GPU node-1 (the CPU device) in ";
    case STOP_REGISTER:
        return "Register fault in ";
    case STOP_TRAP:
        return "Trap in ";
    case STOP_ILLEGAL:
        return "Illegal instruction in ";
    case STOP_INVALID:
    case STOP_RESOURCES:
        return "The CPU device cannot start ";
    default:
        return "The CPU device does not support ";
    }
}

void stop_program(const Stop *stop, const Function *function, const Memory *memory,
                  const char *last_words)
{
    AUTO(Arena) arena = {0};
    AUTO(Symbolizer) symbolizer = {runtime.architecture};
    Text text = text_new(&arena);
    text_add(&text, opening_of(stop->kind));
    if (stop->kind == STOP_INVALID || stop->kind == STOP_RESOURCES)
        text_printf(&text, "kernel %s", symbol_text(&arena, function->name));
    else
        add_culprit(&text, &symbolizer, stop, function);
    if (stop->kind == STOP_FAULT)
        add_fault(&text, &symbolizer, stop, memory);
    if (*stop->detail)
        text_printf(&text, "; %s", stop->detail);

    if (stop->kind == STOP_FAULT || stop->kind == STOP_REGISTER)
        runtime_abort(EVENT_FAULT, text.data, "");
    if (stop->kind == STOP_TRAP || stop->kind == STOP_ILLEGAL)
        runtime_abort(EVENT_TRAP, text.data,
                      stop->kind == STOP_TRAP ? string_trim(&arena, last_words) : "");
    if (stop->kind == STOP_RESOURCES)
        runtime_give_up("%s", text.data);
    runtime_stop("%s", text.data);
}
