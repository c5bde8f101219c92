#include "codeobj/linkage.h"

#include "base/text.h"
#include "codeobj/host.h"

#include <stdlib.h>
#include <string.h>

static int by_name(const void *left, const void *right)
{
    const ElfSymbol *const a = left;
    const ElfSymbol *const b = right;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->value > b->value) - (a->value < b->value);
}

static bool symbol_agrees(Alignment *alignment, const ElfSymbol *a, const ElfSymbol *b)
{
    return a->type == b->type && a->binding == b->binding &&
           (a->section == SHN_UNDEF) == (b->section == SHN_UNDEF) &&
           alignment_agrees(alignment, a->value, b->value) &&
           (a->size == b->size ||
            alignment_agrees(alignment, a->value + a->size, b->value + b->size)) &&
           alignment_add_texts(alignment, (TextPair){a->name, b->name});
}

static bool agree_in_order(Alignment *alignment, ElfSymbols a, ElfSymbols b)
{
    for (size_t i = 0; i < a.count; i++)
        if (!symbol_agrees(alignment, &a.items[i], &b.items[i]))
            return false;
    return true;
}

/* Debug information brings symbols for its sections, and for labels within them. */
static bool read_symbols(Arena *arena, const ElfFile *file, uint32_t table, ElfSymbols *symbols)
{
    Error ignored = {0};
    if (!elf_file_symbols(arena, file, table, symbols, &ignored))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        const ElfSymbol symbol = symbols->items[i];
        if (symbol.section == SHN_UNDEF || symbol.section >= file->sections.count ||
            (file->sections.items[symbol.section].flags & SHF_ALLOC))
            symbols->items[kept++] = symbol;
    }
    symbols->count = kept;
    return true;
}

/* Gives the names that had a cuid, as one text. */
static const char *sort_without_cuids(Arena *arena, ElfSymbols symbols)
{
    Strings changed = {0};
    for (size_t i = 0; i < symbols.count; i++) {
        const char *const name = symbols.items[i].name;
        symbols.items[i].name = without_cuid(arena, name);
        if (symbols.items[i].name != name)
            LIST_ADD(arena, &changed, name);
    }
    qsort(symbols.items, symbols.count, sizeof(ElfSymbol), by_name);
    strings_sort_unique(&changed);
    return strings_join(arena, changed, " ");
}

static const char *names_with_cuid(Arena *arena, const ElfFile *file, uint32_t table)
{
    ElfSymbols symbols;
    Strings names = {0};
    if (!read_symbols(arena, file, table, &symbols))
        return "";
    for (size_t i = 0; i < symbols.count; i++)
        if (string_starts_with(symbols.items[i].name, "__hip_cuid_"))
            LIST_ADD(arena, &names, symbols.items[i].name);
    strings_sort_unique(&names);
    return strings_join(arena, names, " ");
}

bool linkage_cuids_differ(const ElfFile *a, const ElfFile *b)
{
    AUTO(Arena) arena = {0};
    const bool both =
        elf_file_section_of_type(a, SHT_SYMTAB) && elf_file_section_of_type(b, SHT_SYMTAB);
    const char *const first = names_with_cuid(&arena, a, both ? SHT_SYMTAB : SHT_DYNSYM);
    const char *const second = names_with_cuid(&arena, b, both ? SHT_SYMTAB : SHT_DYNSYM);
    return *first && *second && !string_equal(first, second);
}

static bool symbols_agree(Alignment *alignment, const ElfFile *a, const ElfFile *b, uint32_t table)
{
    AUTO(Arena) arena = {0};
    ElfSymbols first;
    ElfSymbols second;
    if (!elf_file_section_of_type(a, table) || !elf_file_section_of_type(b, table))
        return true;
    if (!read_symbols(&arena, a, table, &first) || !read_symbols(&arena, b, table, &second) ||
        first.count != second.count)
        return false;
    /* Sorting millions of symbols is slow, and only hashing by name makes it necessary. */
    if (first.count == 0 || agree_in_order(alignment, first, second))
        return true;
    const bool same_cuids = string_equal(sort_without_cuids(alignment->arena, first),
                                         sort_without_cuids(alignment->arena, second));
    alignment->cuid_differs |= !same_cuids;
    return agree_in_order(alignment, first, second);
}

static int by_address(const void *left, const void *right)
{
    const ElfRelocation *const a = left;
    const ElfRelocation *const b = right;
    return (a->address > b->address) - (a->address < b->address);
}

typedef struct {
    ElfRelocations list;
    ElfSymbols symbols;
} Relocations;

static bool read_relocations(Arena *arena, const ElfFile *file, Relocations *relocations)
{
    Error ignored = {0};
    if (!elf_file_relocations(arena, file, &relocations->list, &ignored) ||
        !elf_file_symbols(arena, file, SHT_DYNSYM, &relocations->symbols, &ignored))
        return false;
    if (relocations->list.count > 0)
        qsort(relocations->list.items, relocations->list.count, sizeof(ElfRelocation), by_address);
    return true;
}

static const char *name_of(const Relocations *relocations, uint32_t symbol)
{
    return symbol < relocations->symbols.count ? relocations->symbols.items[symbol].name : "";
}

static bool relocations_agree(Alignment *alignment, const ElfFile *a, const ElfFile *b)
{
    AUTO(Arena) arena = {0};
    Relocations first;
    Relocations second;
    if (!read_relocations(&arena, a, &first) || !read_relocations(&arena, b, &second) ||
        first.list.count != second.list.count)
        return false;
    for (size_t i = 0; i < first.list.count; i++) {
        const ElfRelocation x = first.list.items[i];
        const ElfRelocation y = second.list.items[i];
        if (x.type != y.type || !alignment_agrees(alignment, x.address, y.address) ||
            !alignment_agrees(alignment, (uint64_t)x.addend, (uint64_t)y.addend) ||
            !alignment_add_texts(alignment,
                                 (TextPair){name_of(&first, x.symbol), name_of(&second, y.symbol)}))
            return false;
    }
    return true;
}

static bool dynamic_entries_agree(Alignment *alignment, const ElfFile *a, const ElfFile *b)
{
    const ElfSection *const first = elf_file_section_of_type(a, SHT_DYNAMIC);
    const ElfSection *const second = elf_file_section_of_type(b, SHT_DYNAMIC);
    if (!first || !second || first->size != second->size)
        return !first && !second;
    for (Cursor x = {first->bytes}, y = {second->bytes}; !x.overrun;) {
        const uint64_t tag = cursor_u64(&x);
        if (tag != cursor_u64(&y))
            return false;
        const uint64_t values[] = {cursor_u64(&x), cursor_u64(&y)};
        TextPair texts;
        Error ignored = {0};
        if (tag != DT_NEEDED && tag != DT_SONAME && tag != DT_RPATH && tag != DT_RUNPATH) {
            if (tag != DT_STRSZ && !alignment_agrees(alignment, values[0], values[1]))
                return false;
        } else if (!elf_file_string(a, first, values[0], &texts.a, &ignored) ||
                   !elf_file_string(b, second, values[1], &texts.b, &ignored) ||
                   !alignment_add_texts(alignment, texts)) {
            return false;
        }
    }
    return true;
}

/* Every version that the file needs or defines, as one text; NULL if they cannot be read. */
static const char *versions_text(Arena *arena, const ElfFile *file)
{
    HostFacts facts;
    Error ignored = {0};
    if (!host_facts_parse(arena, file->bytes, HOST_LIBRARIES, &facts, &ignored))
        return NULL;
    Strings versions = facts.versions;
    for (size_t i = 0; i < facts.requirements.count; i++)
        STRINGS_ADD(arena, &versions, facts.requirements.items[i].library,
                    facts.requirements.items[i].version);
    return strings_join(arena, versions, " ");
}

static uint64_t entry_point(const ElfFile *file)
{
    return cursor_u64(&(Cursor){file->bytes, offsetof(Elf64_Ehdr, e_entry)});
}

bool linkage_agrees(Alignment *alignment, const ElfFile *a, const ElfFile *b)
{
    const char *const versions = versions_text(alignment->arena, a);
    return versions && string_equal(versions, versions_text(alignment->arena, b)) &&
           alignment_agrees(alignment, entry_point(a), entry_point(b)) &&
           dynamic_entries_agree(alignment, a, b) && relocations_agree(alignment, a, b) &&
           symbols_agree(alignment, a, b, SHT_DYNSYM) && symbols_agree(alignment, a, b, SHT_SYMTAB);
}
