#include "codeobj/code_object.h"

#include "base/map.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    SYMBOL_V2_KERNEL = 10, /* its value is the address of an amd_kernel_code_t */
    V2_DESCRIPTOR_SIZE = 256,
    ENTRY_FIELD = 16, /* in both kinds of descriptor: the distance from it to the code */
};

typedef struct {
    const CodeObject *object;
    ElfSymbols starts; /* of functions, by place */
    Map functions;     /* of an unlinked object, by name */
} Layout;

static int by_place(const void *left, const void *right)
{
    const ElfSymbol *const a = left;
    const ElfSymbol *const b = right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Kernel *)a)->name, ((const Kernel *)b)->name);
}

static Layout lay_out(Arena *arena, const CodeObject *object, ElfSymbols symbols)
{
    Layout layout = {.object = object};
    for (size_t i = 0; i < symbols.count; i++) {
        ElfSymbol *const symbol = &symbols.items[i];
        if (symbol->type == STT_FUNC || symbol->type == SYMBOL_V2_KERNEL)
            LIST_ADD(arena, &layout.starts, *symbol);
        if (!object->linked)
            map_add(arena, &layout.functions, symbol->name, symbol);
    }
    if (layout.starts.count > 0)
        qsort(layout.starts.items, layout.starts.count, sizeof(ElfSymbol), by_place);
    return layout;
}

/* From a place to the end of its section; empty if it lies outside. */
static Bytes bytes_from(const CodeObject *object, const ElfSymbol *place)
{
    Bytes rest = {0};
    if (place->section >= object->elf.sections.count)
        return rest;
    const ElfSection *const section = &object->elf.sections.items[place->section];
    const uint64_t offset = place->value - (object->linked ? section->address : 0);
    return bytes_slice(section->bytes, offset, section->bytes.size - offset, &rest) ? rest
                                                                                    : (Bytes){0};
}

static size_t count_starts_up_to(const Layout *layout, const ElfSymbol *place)
{
    size_t low = 0;
    for (size_t high = layout->starts.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (by_place(&layout->starts.items[middle], place) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Bytes code_at(const Layout *layout, const ElfSymbol *place)
{
    const size_t passed = count_starts_up_to(layout, place);
    const ElfSymbol *const own = passed > 0 ? &layout->starts.items[passed - 1] : NULL;
    const ElfSymbol *const next =
        passed < layout->starts.count ? &layout->starts.items[passed] : NULL;

    uint64_t size = UINT64_MAX;
    if (own && own->section == place->section && own->size > place->value - own->value)
        size = own->size - (place->value - own->value);
    else if (next && next->section == place->section)
        size = next->value - place->value;
    const Bytes rest = bytes_from(layout->object, place);
    return size < rest.size ? (Bytes){rest.data, size} : rest;
}

static uint16_t section_holding(const ElfFile *elf, uint64_t address)
{
    for (uint16_t i = 0; i < elf->sections.count && i < SHN_LORESERVE; i++) {
        const ElfSection *const section = &elf->sections.items[i];
        if ((section->flags & SHF_EXECINSTR) && address - section->address < section->size)
            return i;
    }
    return SHN_UNDEF;
}

static ElfSymbol entry_of(const Layout *layout, const Kernel *kernel, const ElfSymbol *descriptor)
{
    Cursor cursor = {kernel->descriptor, .offset = ENTRY_FIELD};
    ElfSymbol entry = {.value = descriptor->value + cursor_u64(&cursor)};
    if (descriptor->type == SYMBOL_V2_KERNEL) {
        entry.section = descriptor->section;
    } else if (layout->object->linked) {
        entry.section = section_holding(&layout->object->elf, entry.value);
    } else {
        /* The field still awaits its relocation. */
        const ElfSymbol *const function = map_get(&layout->functions, kernel->name);
        entry = function ? *function : (ElfSymbol){0};
    }
    return entry;
}

static bool add_kernel(Arena *arena, const Layout *layout, const ElfSymbol *symbol,
                       Kernels *kernels, Error *error)
{
    const bool old = symbol->type == SYMBOL_V2_KERNEL;
    Kernel kernel = {
        .name = old ? symbol->name
                    : arena_copy(arena, symbol->name, strlen(symbol->name) - strlen(".kd")),
        .descriptor_address = symbol->value,
    };
    if (!bytes_slice(bytes_from(layout->object, symbol), 0,
                     old ? V2_DESCRIPTOR_SIZE : KERNEL_DESCRIPTOR_SIZE, &kernel.descriptor))
        return FAIL(error, STATUS_INVALID,
                    "the code object is damaged or debug-only: it lacks the descriptor of %s",
                    kernel.name);
    const ElfSymbol entry = entry_of(layout, &kernel, symbol);
    kernel.code_address = entry.value;
    kernel.code = code_at(layout, &entry);
    LIST_ADD(arena, kernels, kernel);
    return true;
}

static bool is_descriptor(const ElfSymbol *symbol)
{
    return symbol->section != SHN_UNDEF &&
           (symbol->type == SYMBOL_V2_KERNEL || string_ends_with(symbol->name, ".kd"));
}

/* The full table of a Tensile object has millions of labels, and a loader never reads it. But in
 * version 2, kernels may be hidden symbols, which are only there. */
static uint32_t kernel_table(const CodeObject *object)
{
    const bool has_full = elf_file_section_of_type(&object->elf, SHT_SYMTAB) != NULL;
    const bool has_dynamic = elf_file_section_of_type(&object->elf, SHT_DYNSYM) != NULL;
    return !has_dynamic || (object->version == 2 && has_full) ? SHT_SYMTAB : SHT_DYNSYM;
}

bool code_object_kernels(Arena *arena, const CodeObject *object, Kernels *kernels, Error *error)
{
    AUTO(Arena) scratch = {0};
    ElfSymbols symbols;
    if (!elf_file_symbols(&scratch, &object->elf, kernel_table(object), &symbols, error))
        return false;

    const Layout layout = lay_out(&scratch, object, symbols);
    uint64_t name_bytes = 0;
    *kernels = (Kernels){0};
    for (size_t i = 0; i < symbols.count; i++) {
        /* Names may share their ends, but only a damaged table shares this much. */
        name_bytes += strlen(symbols.items[i].name);
        if (name_bytes / 16 > object->elf.bytes.size)
            return FAIL(error, STATUS_INVALID, "the code object is damaged: its names overlap");
        if (is_descriptor(&symbols.items[i]) &&
            !add_kernel(arena, &layout, &symbols.items[i], kernels, error))
            return false;
    }
    if (kernels->count > 0)
        qsort(kernels->items, kernels->count, sizeof(Kernel), by_name);
    return true;
}

const Kernel *kernels_find(Kernels kernels, const char *name)
{
    const Kernel wanted = {.name = name};
    return kernels.count > 0
               ? bsearch(&wanted, kernels.items, kernels.count, sizeof wanted, by_name)
               : NULL;
}

Bytes kernel_instructions(const Kernel *kernel)
{
    enum { WORD_SIZE = 4 };
    static const uint32_t s_nop = 0xbf800000;
    static const uint32_t s_code_end = 0xbf9f0000;
    Bytes code = kernel->code;
    for (; code.size >= WORD_SIZE; code.size -= WORD_SIZE) {
        const uint32_t last = cursor_u32(&(Cursor){code, code.size - WORD_SIZE});
        if (last != 0 && last != s_nop && last != s_code_end)
            break;
    }
    return code;
}
