#include "softgpu/symbolizer.h"

#include "base/demangle.h"
#include "base/path.h"
#include "base/text.h"
#include "codeobj/source_map.h"
#include "softgpu/isa/decoder.h"

#include <inttypes.h>
#include <link.h>
#include <string.h>

typedef struct SymbolFile {
    Mapping mapping; /* of a host's file */
    SourceMap map;
} SymbolFile;

void Symbolizer_cleanup(Symbolizer *symbolizer)
{
    for (size_t i = 0; i < symbolizer->opened.count; i++) {
        SourceMap_cleanup(&symbolizer->opened.items[i]->map);
        Mapping_cleanup(&symbolizer->opened.items[i]->mapping);
    }
    Arena_cleanup(&symbolizer->arena);
    *symbolizer = (Symbolizer){symbolizer->architecture};
}

/* Of the object, or without one of the file at `path`. */
static const SourceMap *source_map_of(Symbolizer *symbolizer, const LoadedObject *object,
                                      const char *path)
{
    Arena *arena = &symbolizer->arena;
    const char *key = object ? arena_printf(arena, "%" PRIx64, object->base) : path;
    SymbolFile *file = map_get(&symbolizer->files, key);
    if (file)
        return &file->map;
    file = ARENA_NEW(arena, SymbolFile, 1);
    map_add(arena, &symbolizer->files, key, file);
    LIST_ADD(arena, &symbolizer->opened, file);
    Error ignored;
    if (object || file_map(path, &file->mapping, &ignored))
        source_map_open(&file->map, object ? object->file : file->mapping.bytes);
    return &file->map;
}

/* "ns::scan" for the symbol of "void ns::scan<256>(int*)". */
static const char *short_name(Arena *arena, const char *symbol)
{
    const char *whole = symbol_demangled(arena, symbol);
    if (!whole)
        return symbol;
    const char *end = strrchr(whole, ')');
    char *name = ARENA_NEW(arena, char, strlen(whole) + 1);
    size_t length = 0;
    unsigned depth = 0;
    for (const char *at = whole; *at && at != end; at++) {
        if (*at == '<' || *at == '(')
            depth++;
        else if (depth > 0)
            depth -= *at == '>' || *at == ')';
        else if (*at == ' ')
            length = 0;
        else if (length > 0 || *at != ':')
            name[length++] = *at;
    }
    name[length] = '\0';
    return length > 0 ? name : symbol;
}

static const char *offset_text(Arena *arena, const char *name, uint64_t offset)
{
    return arena_printf(arena, "%s+0x%" PRIx64, name, offset);
}

FindingSite symbolize_pc(Symbolizer *symbolizer, const LoadedObject *object, uint64_t pc)
{
    Arena *arena = &symbolizer->arena;
    if (!object || pc - object->base >= object->size)
        return (FindingSite){arena_printf(arena, "0x%" PRIx64, pc)};
    const SourceMap *map = source_map_of(symbolizer, object, NULL);
    uint64_t address = pc - object->base;
    const ElfSymbol *function = source_map_symbol(map, STT_FUNC, address);
    return (FindingSite){
        function ? offset_text(arena, short_name(arena, function->name), address - function->value)
                 : offset_text(arena, "its module", address),
        source_map_line(arena, map, address).text};
}

FindingSite symbolize_instruction(Symbolizer *symbolizer, const LoadedObject *object, uint64_t pc,
                                  unsigned wave_size)
{
    if (!symbolizer->set) {
        symbolizer->set = ARENA_NEW(&symbolizer->arena, InstructionSet, 1);
        instruction_set_fill(symbolizer->set, symbolizer->architecture, HOST_PORTABLE);
    }
    Op ops[INSTRUCTION_OPS_LIMIT];
    Bytes code = {pointer_to(pc), INSTRUCTION_WORDS_LIMIT * sizeof(uint32_t)};
    decode(symbolizer->set, code, pc, (Allotment){.lanes = (uint16_t)wave_size}, ops);
    char mnemonic[MNEMONIC_SIZE] = "no instruction";
    if (ops->instruction)
        instruction_name(symbolizer->set, ops->encoding, ops->opcode, mnemonic);
    FindingSite site = symbolize_pc(symbolizer, object, pc);
    site.instruction = arena_printf(&symbolizer->arena, "%s at %s", mnemonic, site.instruction);
    return site;
}

typedef struct {
    Arena *arena;
    uint64_t address; /* in the process; once it is found, in the file */
    const char *path; /* "" for the program itself */
} Frame;

static int find_file(struct dl_phdr_info *file, size_t size, void *context)
{
    (void)size;
    Frame *frame = context;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &file->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            frame->address - file->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            frame->address -= file->dlpi_addr;
            frame->path = arena_string(frame->arena, file->dlpi_name);
            return 1;
        }
    }
    return 0;
}

/* Without -g, only their names tell the functions that HIP's headers put around a call. */
static bool is_wrapper(const char *name, const HostCall *call)
{
    return strstr(name, KERNEL_STUB_MARK) || string_equal(name, call->name) ||
           string_starts_with(name, "hipLaunchKernel");
}

FindingSite symbolize_call(Symbolizer *symbolizer, const HostCall *call)
{
    Arena *arena = &symbolizer->arena;
    FindingSite site = {0};
    for (size_t i = 0; i < HOST_CALL_DEPTH && call->frames[i]; i++) {
        /* dladdr would wait for a dlopen, whose constructors may be waiting for the device. */
        Frame frame = {arena, address_of(call->frames[i])};
        if (!dl_iterate_phdr(find_file, &frame) ||
            string_starts_with(path_name(frame.path), DEVICE_LIBRARY_PREFIX))
            continue;
        const SourceMap *map =
            source_map_of(symbolizer, NULL, *frame.path ? frame.path : "/proc/self/exe");
        /* The return address may already be in the next line or function. */
        const ElfSymbol *function = source_map_symbol(map, STT_FUNC, frame.address - 1);
        SourceLine line = source_map_line(arena, map, frame.address - 1);
        const char *name = function      ? short_name(arena, function->name)
                           : *frame.path ? path_name(frame.path)
                                         : "the program";
        if (is_wrapper(name, call) || (site.instruction && !line.is_users))
            continue;
        const char *place =
            offset_text(arena, name, frame.address - (function ? function->value : 0));
        site = (FindingSite){arena_printf(arena, "%s at %s", call->name, place), line.text};
        if (line.is_users)
            break;
    }
    return site.instruction ? site : (FindingSite){call->name};
}

const char *symbolize_allocation(Symbolizer *symbolizer, const Allocation *allocation)
{
    Arena *arena = &symbolizer->arena;
    if (allocation->name)
        return arena_printf(arena, "buffer %s", allocation->name);
    return allocation->call ? site_text(arena, symbolize_call(symbolizer, allocation->call))
                            : allocation->label;
}

const char *symbolize_byte(Symbolizer *symbolizer, const Allocation *allocation, uint64_t offset)
{
    Arena *arena = &symbolizer->arena;
    const LoadedObject *object = allocation->object;
    const char *whole = symbolize_allocation(symbolizer, allocation);
    if (object) {
        uint64_t address = allocation->address + offset - object->base;
        const ElfSymbol *variable =
            source_map_symbol(source_map_of(symbolizer, object, NULL), STT_OBJECT, address);
        if (variable) {
            whole = arena_printf(arena, "the variable %s", symbol_readable(arena, variable->name));
            offset = address - variable->value;
        }
    } else if (!allocation->name && allocation->kind != ALLOCATION_RUNTIME) {
        whole =
            arena_printf(arena, "%s from %s", count_text(arena, allocation->size, "byte"), whole);
    }
    return arena_printf(arena, "offset %" PRIu64 " of %s", offset, whole);
}

const char *site_text(Arena *arena, FindingSite site)
{
    return site.source ? arena_printf(arena, "%s (%s)", site.instruction, site.source)
                       : site.instruction;
}

const char *indices_text(Arena *arena, const uint32_t indices[3])
{
    return arena_printf(arena, "(%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", indices[0], indices[1],
                        indices[2]);
}

const char *symbol_readable(Arena *arena, const char *symbol)
{
    const char *name = symbol_demangled(arena, symbol);
    return name ? name : symbol;
}
