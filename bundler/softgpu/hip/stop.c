#include "softgpu/hip/stop.h"

#include "base/demangle.h"
#include "base/text.h"
#include "softgpu/hip/runtime.h"

#include <inttypes.h>

/* The function that holds the instruction, which in a call is not the kernel. */
static void add_location(Text *text, const Module *module, uint64_t pc)
{
    ElfSymbols symbols = {0};
    Error ignored;
    if (!elf_file_symbols(text->arena, &module->object.elf, SHT_SYMTAB, &symbols, &ignored) ||
        symbols.count == 0)
        symbols = module->loaded.symbols;
    uint64_t address = pc - module->loaded.base;
    const ElfSymbol *nearest = NULL;
    for (size_t i = 0; address < module->loaded.size && i < symbols.count; i++) {
        const ElfSymbol *symbol = &symbols.items[i];
        if (symbol->type == STT_FUNC && symbol->value <= address &&
            (!nearest || symbol->value > nearest->value))
            nearest = symbol;
    }
    if (nearest)
        text_printf(text, "%s+0x%" PRIx64, nearest->name, address - nearest->value);
    else
        text_printf(text, "0x%" PRIx64, pc);
}

static void add_instruction(Text *text, const Stop *stop, const Function *function)
{
    if (*stop->mnemonic)
        text_printf(text, "instruction %s at ", stop->mnemonic);
    else if (stop->kind == STOP_FAULT)
        text_add(text, "a jump to ");
    else
        text_printf(text, "the bytes %08" PRIx32 " %08" PRIx32 " at ", stop->words[0],
                    stop->words[1]);
    add_location(text, function->module, stop->pc);
}

static void add_indices(Text *text, const char *name, const uint32_t indices[3])
{
    text_printf(text, "%s (%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", name, indices[0], indices[1],
                indices[2]);
}

static void add_culprit(Text *text, const Stop *stop, const Function *function)
{
    text_printf(text, "kernel %s, ", symbol_text(text->arena, function->name));
    add_instruction(text, stop, function);
    add_indices(text, ", work-item", stop->work_item);
    add_indices(text, " of workgroup", stop->workgroup);
}

static void add_nearest_allocation(Text *text, const Memory *memory, uint64_t address)
{
    const Allocation *nearest = memory_nearest(memory, address);
    if (!nearest) {
        text_add(text, "; there is no allocation");
        return;
    }
    text_printf(text, "; the nearest allocation is %s at 0x%" PRIx64 " (%s%s), and the address is ",
                count_text(text->arena, nearest->size, "byte"), nearest->address, nearest->label,
                nearest->read_only ? ", read-only" : "");
    uint64_t end = nearest->address + nearest->size;
    if (address < nearest->address)
        text_printf(text, "%s before its start",
                    count_text(text->arena, nearest->address - address, "byte"));
    else if (address >= end)
        text_printf(text, "%s past its end", count_text(text->arena, address - end, "byte"));
    else
        text_printf(text, "at offset %" PRIu64 " in it", address - nearest->address);
}

static void add_fault(Text *text, const Stop *stop, const Memory *memory)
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
        add_nearest_allocation(text, memory, stop->address);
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
    Text text = text_new(&arena);
    text_add(&text, opening_of(stop->kind));
    if (stop->kind == STOP_INVALID || stop->kind == STOP_RESOURCES)
        text_printf(&text, "kernel %s", symbol_text(&arena, function->name));
    else
        add_culprit(&text, stop, function);
    if (stop->kind == STOP_FAULT)
        add_fault(&text, stop, memory);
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
