#include "codeobj/source_map.h"

#include "base/path.h"
#include "base/text.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <inttypes.h>
#include <string.h>

enum { SCOPE_DEPTH_LIMIT = 256 };

void SourceMap_cleanup(SourceMap *map)
{
    dwarf_end(map->dwarf);
    ElfFile_cleanup(&map->elf);
    Arena_cleanup(&map->arena);
    *map = (SourceMap){0};
}

static bool has_compressed_section(const ElfFile *elf)
{
    for (size_t i = 0; i < elf->sections.count; i++)
        if (elf->sections.items[i].flags & SHF_COMPRESSED ||
            string_starts_with(elf->sections.items[i].name, ".zdebug"))
            return true;
    return false;
}

void source_map_open(SourceMap *map, Bytes file)
{
    Error ignored;
    if (!elf_file_open(&map->elf, file, &ignored))
        return;
    /* libelf rewrites the header of a section that it inflates. */
    if (has_compressed_section(&map->elf)) {
        ElfFile_cleanup(&map->elf);
        file.data = (const uint8_t *)arena_copy(&map->arena, file.data, file.size);
        if (!elf_file_open(&map->elf, file, &ignored))
            return;
    }
    uint32_t table = elf_file_section_of_type(&map->elf, SHT_SYMTAB) ? SHT_SYMTAB : SHT_DYNSYM;
    if (!elf_file_symbols(&map->arena, &map->elf, table, &map->symbols, &ignored))
        map->symbols = (ElfSymbols){0};
    map->dwarf = dwarf_begin_elf(map->elf.handle, DWARF_C_READ, NULL);
}

const ElfSymbol *source_map_symbol(const SourceMap *map, uint8_t type, uint64_t address)
{
    const ElfSymbol *nearest = NULL;
    for (size_t i = 0; i < map->symbols.count; i++) {
        const ElfSymbol *symbol = &map->symbols.items[i];
        if (symbol->type == type && symbol->section != SHN_UNDEF && symbol->value <= address &&
            (!nearest || symbol->value > nearest->value))
            nearest = symbol;
    }
    return nearest && (nearest->size == 0 || address - nearest->value < nearest->size) ? nearest
                                                                                       : NULL;
}

/* clang writes no table of the units' addresses, which dwarf_addrdie needs. */
static bool find_unit(Dwarf *dwarf, uint64_t address, Dwarf_Die *unit)
{
    Dwarf_CU *each = NULL;
    while (dwarf_get_units(dwarf, each, &each, NULL, NULL, unit, NULL) == 0)
        if (dwarf_haspc(unit, address) > 0)
            return true;
    return false;
}

typedef LIST(Dwarf_Die) Scopes;

/* Adds the inlined calls that hold the address, from the innermost. dwarf_getscopes would stop at
 * the first of them, and does not look into namespaces. */
static bool find_calls(Arena *arena, Dwarf_Die *parent, uint64_t address, unsigned depth,
                       Scopes *calls)
{
    Dwarf_Die child;
    if (depth == SCOPE_DEPTH_LIMIT || dwarf_child(parent, &child) != 0)
        return false;
    do {
        int tag = dwarf_tag(&child);
        bool holds = dwarf_haspc(&child, address) > 0;
        if (holds || tag == DW_TAG_namespace)
            holds |= find_calls(arena, &child, address, depth + 1, calls);
        if (holds && tag == DW_TAG_inlined_subroutine)
            LIST_ADD(arena, calls, child);
        if (holds)
            return true;
    } while (dwarf_siblingof(&child, &child) == 0);
    return false;
}

/* From the most to the least helpful. */
typedef enum { AUTHOR_USER, AUTHOR_LIBRARY, AUTHOR_TOOLCHAIN, AUTHOR_UNKNOWN } Author;

static Author author_of(const char *path)
{
    static const char *const TOOLCHAIN[] = {"/include/hip/", "/lib/clang/", "/include/c++/"};
    static const char *const LIBRARIES[] = {"/usr/include/",     "/opt/rocm",
                                            "/include/rocprim/", "/include/rocrand/",
                                            "/include/hipcub/",  "/include/thrust/"};
    for (size_t i = 0; i < COUNT_OF(TOOLCHAIN); i++)
        if (strstr(path, TOOLCHAIN[i]))
            return AUTHOR_TOOLCHAIN;
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++)
        if (strstr(path, LIBRARIES[i]))
            return AUTHOR_LIBRARY;
    return AUTHOR_USER;
}

typedef struct {
    Arena *arena;
    const char *folder; /* the compiler's; may be NULL */
    Author author;
    const char *file;
    uint64_t line;
} Choice;

static void consider(Choice *choice, const char *file, uint64_t line)
{
    if (!file)
        return;
    file = path_normalize(choice->arena, file);
    Author author = author_of(path_join(choice->arena, "/", file));
    if (author < choice->author || (author == choice->author && choice->line == 0 && line > 0))
        *choice = (Choice){choice->arena, choice->folder, author, file, line};
}

static void consider_call(Choice *choice, Dwarf_Files *files, Dwarf_Die *call)
{
    const char *name = dwarf_diename(call);
    if (name && strstr(name, KERNEL_STUB_MARK))
        choice->author = AUTHOR_UNKNOWN; /* its lines are the kernel's, not the launch's */
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) == 0)
        consider(choice, dwarf_filesrc(files, file, NULL, NULL), line);
}

static const char *choice_text(const Choice *choice)
{
    const char *file = choice->file;
    const char *folder = choice->folder ? path_normalize(choice->arena, choice->folder) : "";
    if (*folder == '/' && folder[1] && path_is_within(file, folder))
        file = path_between(choice->arena, folder, file);
    return choice->line > 0 ? arena_printf(choice->arena, "%s:%" PRIu64, file, choice->line) : file;
}

SourceLine source_map_line(Arena *arena, const SourceMap *map, uint64_t address)
{
    Dwarf_Die unit;
    Dwarf_Files *files = NULL;
    if (!map->dwarf || !find_unit(map->dwarf, address, &unit) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return (SourceLine){0};
    Dwarf_Attribute attribute;
    Choice choice = {arena, dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute)),
                     AUTHOR_UNKNOWN};
    Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
    int line = 0;
    if (row && dwarf_lineno(row, &line) == 0)
        consider(&choice, dwarf_linesrc(row, NULL, NULL), (unsigned)line);

    Scopes calls = {0};
    find_calls(arena, &unit, address, 0, &calls);
    for (size_t i = 0; i < calls.count; i++)
        consider_call(&choice, files, &calls.items[i]);
    if (choice.author == AUTHOR_UNKNOWN)
        return (SourceLine){0};
    return (SourceLine){choice_text(&choice), choice.author == AUTHOR_USER};
}
