#include "codeobj/explain.h"

#include "base/map.h"
#include "base/text.h"
#include "codeobj/linkage.h"

#include <sys/param.h>

/* Sections of one name that are still to be paired. */
typedef struct {
    LIST(size_t) pairs;
    size_t taken;
} Namesakes;

SectionPairs sections_pair(Arena *arena, const ElfFile *a, const ElfFile *b)
{
    SectionPairs pairs = {0};
    Map by_name = {0};
    for (size_t i = 1; i < a->sections.count; i++) {
        const ElfSection *const section = &a->sections.items[i];
        map_add(arena, &by_name, section->name, ARENA_NEW(arena, Namesakes, 1));
        Namesakes *const namesakes = map_get(&by_name, section->name);
        LIST_ADD(arena, &namesakes->pairs, pairs.count);
        LIST_ADD(arena, &pairs, (SectionPair){section, NULL});
    }
    for (size_t i = 1; i < b->sections.count; i++) {
        const ElfSection *const section = &b->sections.items[i];
        Namesakes *const namesakes = map_get(&by_name, section->name);
        if (pairs.items && namesakes && namesakes->taken < namesakes->pairs.count)
            pairs.items[namesakes->pairs.items[namesakes->taken++]].b = section;
        else
            LIST_ADD(arena, &pairs, (SectionPair){NULL, section});
    }
    return pairs;
}

static bool same_kind(SectionPair pair)
{
    return pair.a && pair.b && pair.a->type == pair.b->type && pair.a->flags == pair.b->flags;
}

bool section_is_same(SectionPair pair)
{
    return same_kind(pair) && pair.a->size == pair.b->size &&
           bytes_equal(pair.a->bytes, pair.b->bytes);
}

static bool is_debug(const ElfSection *section)
{
    static const char *const prefixes[] = {".debug", ".zdebug", ".rela.debug", ".gnu_debug",
                                           ".gdb_index"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (string_starts_with(section->name, prefixes[i]))
            return !(section->flags & SHF_ALLOC);
    return false;
}

/* linkage_agrees compares the meaning of these, or they follow from the others. */
static bool is_derived(const ElfSection *section)
{
    static const uint32_t types[] = {SHT_SYMTAB,     SHT_DYNSYM,      SHT_STRTAB,
                                     SHT_HASH,       SHT_GNU_HASH,    SHT_DYNAMIC,
                                     SHT_GNU_versym, SHT_GNU_verneed, SHT_GNU_verdef};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (section->type == types[i])
            return true;
    return (section->type == SHT_RELA && (section->flags & SHF_ALLOC)) ||
           string_equal(section->name, ".note.gnu.build-id") ||
           string_equal(section->name, ".eh_frame_hdr") ||
           string_equal(section->name, ".relro_padding");
}

bool section_is_secondary(const ElfSection *section)
{
    return is_debug(section) || is_derived(section);
}

static bool same_headers(const ElfFile *a, const ElfFile *b)
{
    if (a->type != b->type || a->machine != b->machine || a->flags != b->flags ||
        a->os_abi != b->os_abi || a->abi_version != b->abi_version ||
        a->segments.count != b->segments.count)
        return false;
    for (size_t i = 0; i < a->segments.count; i++)
        if (a->segments.items[i].type != b->segments.items[i].type ||
            a->segments.items[i].flags != b->segments.items[i].flags)
            return false;
    return true;
}

static uint64_t offset_in(const ElfSection *section, const Container *fat, size_t code)
{
    return fat->codes.items[code].bundle->offset -
           (uint64_t)(section->bytes.data - fat->bytes.data);
}

/* The program points at each of its bundles. */
static void align_bundles(Alignment *alignment, SectionPair pair, const Container *a,
                          const Container *b)
{
    for (size_t i = 0; i < MIN(a->codes.count, b->codes.count); i++)
        alignment_add_move(alignment, pair.a, offset_in(pair.a, a, i),
                           pair.b->address + offset_in(pair.b, b, i));
}

static unsigned explain_section(Alignment *alignment, SectionPair pair, Explained a, Explained b)
{
    const ElfSection *const either = pair.a ? pair.a : pair.b;
    if (is_debug(either))
        return section_is_same(pair) ? 0 : DIFFERS_IN_DEBUG;
    /* One of the two has been stripped. */
    if ((!pair.a || !pair.b) && is_derived(either) && !(either->flags & SHF_ALLOC))
        return DIFFERS_IN_DEBUG;
    if (!pair.a || !pair.b || !same_kind(pair))
        return DIFFERS_IN_SUBSTANCE;

    alignment_add_move(alignment, pair.a, 0, pair.b->address);
    if (is_derived(either))
        return 0;
    if (a.fat && b.fat && a.fat->codes.count > 0 && string_equal(either->name, ".hip_fatbin")) {
        align_bundles(alignment, pair, a.fat, b.fat);
        return 0;
    }
    const bool agrees = either->type == SHT_NOBITS
                            ? pair.a->size == pair.b->size
                            : alignment_add_contents(alignment, pair.a, pair.b);
    return agrees ? 0 : DIFFERS_IN_SUBSTANCE;
}

unsigned explain_difference(Arena *arena, Explained a, Explained b, TextPairs *paths)
{
    AUTO(Arena) scratch = {0};
    Alignment alignment = {.arena = &scratch};
    const SectionPairs pairs = sections_pair(&scratch, a.elf, b.elf);
    unsigned ways = pairs.count > 0 && same_headers(a.elf, b.elf) ? 0 : DIFFERS_IN_SUBSTANCE;
    for (size_t i = 0; i < pairs.count; i++)
        ways |= explain_section(&alignment, pairs.items[i], a, b);
    if (!(ways & DIFFERS_IN_SUBSTANCE) &&
        !(alignment_settle(&alignment) && linkage_agrees(&alignment, a.elf, b.elf)))
        ways |= DIFFERS_IN_SUBSTANCE;
    if ((ways & DIFFERS_IN_SUBSTANCE) && linkage_cuids_differ(a.elf, b.elf))
        ways |= DIFFERS_IN_CUID;

    for (size_t i = 0; i < alignment.paths.count; i++)
        LIST_ADD(arena, paths,
                 (TextPair){arena_string(arena, alignment.paths.items[i].a),
                            arena_string(arena, alignment.paths.items[i].b)});
    return ways | (alignment.paths.count > 0 ? DIFFERS_IN_PATH : 0U) |
           (alignment.cuid_differs ? DIFFERS_IN_CUID : 0U);
}
