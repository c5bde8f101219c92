#include "codeobj/host.h"

#include "base/file.h"
#include "codeobj/elf_file.h"

#include <gelf.h>

enum { VERSION_INDEX_MASK = 0x7fff }; /* the top bit hides a version from the static linker */

typedef struct {
    Arena *arena;
    const ElfFile *elf;
    HostFacts *facts;
    HostRequirement *versions; /* by the index that symbols give; defined ones have no library */
} Reader;

/* A table, and the section that leads to its strings. */
typedef struct {
    const ElfSection *section;
    Elf_Data *data; /* NULL if the file has no such table */
} Table;

static bool open_table(const Reader *reader, uint32_t type, Table *table, Error *error)
{
    *table = (Table){elf_file_section_of_type(reader->elf, type), NULL};
    return !table->section || elf_file_data(reader->elf, table->section, &table->data, error);
}

static bool copy_string(const Reader *reader, Table table, uint64_t offset, const char **copy,
                        Error *error)
{
    if (!elf_file_string(reader->elf, table.section, offset, copy, error))
        return false;
    *copy = arena_string(reader->arena, *copy);
    return true;
}

static bool damaged_versions(Error *error)
{
    return FAIL(error, STATUS_INVALID, "the ELF file is damaged: cannot read its symbol versions");
}

/* Follows a link within a table. libelf takes offsets as ints, and wants them aligned. */
static int advance(Table table, int offset, uint32_t distance)
{
    const uint64_t next = (uint64_t)offset + distance;
    return next < table.data->d_size && next % sizeof(GElf_Word) == 0 ? (int)next : -1;
}

static const char **dynamic_field(const Reader *reader, int64_t tag)
{
    HostFacts *const facts = reader->facts;
    switch (tag) {
    case DT_SONAME:
        return &facts->soname;
    case DT_RPATH:
        return &facts->rpath;
    case DT_RUNPATH:
        return &facts->runpath;
    case DT_NEEDED:
        LIST_ADD(reader->arena, &facts->needed, "");
        return &facts->needed.items[facts->needed.count - 1];
    default:
        return NULL;
    }
}

static bool read_dynamic(const Reader *reader, Error *error)
{
    Table table;
    GElf_Dyn entry;
    if (!open_table(reader, SHT_DYNAMIC, &table, error))
        return false;
    for (int i = 0; gelf_getdyn(table.data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        const char **const field = dynamic_field(reader, entry.d_tag);
        if (field && !copy_string(reader, table, entry.d_un.d_val, field, error))
            return false;
    }
    return true;
}

static bool read_library_requirements(const Reader *reader, Table table, int offset,
                                      const char *library, Error *error)
{
    for (GElf_Vernaux entry = {.vna_next = 1}; entry.vna_next != 0;
         offset = advance(table, offset, entry.vna_next)) {
        if (offset < 0 || !gelf_getvernaux(table.data, offset, &entry) ||
            reader->facts->requirements.count > VERSION_INDEX_MASK)
            return damaged_versions(error);
        HostRequirement requirement = {library, NULL, (entry.vna_flags & VER_FLG_WEAK) != 0};
        if (!copy_string(reader, table, entry.vna_name, &requirement.version, error))
            return false;
        LIST_ADD(reader->arena, &reader->facts->requirements, requirement);
        reader->versions[entry.vna_other & VERSION_INDEX_MASK] = requirement;
    }
    return true;
}

static bool read_requirements(const Reader *reader, Error *error)
{
    Table table;
    GElf_Verneed entry = {.vn_next = 1};
    if (!open_table(reader, SHT_GNU_verneed, &table, error))
        return false;
    for (int at = 0; table.data && entry.vn_next != 0; at = advance(table, at, entry.vn_next)) {
        const char *library = NULL;
        if (at < 0 || !gelf_getverneed(table.data, at, &entry))
            return damaged_versions(error);
        if (!copy_string(reader, table, entry.vn_file, &library, error) ||
            !read_library_requirements(reader, table, advance(table, at, entry.vn_aux), library,
                                       error))
            return false;
    }
    return true;
}

static bool read_definitions(const Reader *reader, Error *error)
{
    Table table;
    GElf_Verdef entry = {.vd_next = 1};
    if (!open_table(reader, SHT_GNU_verdef, &table, error))
        return false;
    for (int at = 0; table.data && entry.vd_next != 0; at = advance(table, at, entry.vd_next)) {
        GElf_Verdaux name;
        const char *version = NULL;
        if (at < 0 || !gelf_getverdef(table.data, at, &entry) ||
            !gelf_getverdaux(table.data, advance(table, at, entry.vd_aux), &name))
            return damaged_versions(error);
        if (entry.vd_flags & VER_FLG_BASE)
            continue;
        if (!copy_string(reader, table, name.vda_name, &version, error))
            return false;
        LIST_ADD(reader->arena, &reader->facts->versions, version);
        reader->versions[entry.vd_ndx & VERSION_INDEX_MASK] = (HostRequirement){.version = version};
    }
    return true;
}

static bool read_symbols(const Reader *reader, Error *error)
{
    AUTO(Arena) scratch = {0};
    ElfSymbols symbols;
    Table indexes;
    if (!elf_file_symbols(&scratch, reader->elf, SHT_DYNSYM, &symbols, error) ||
        !open_table(reader, SHT_GNU_versym, &indexes, error))
        return false;
    for (size_t i = 1; i < symbols.count; i++) {
        const ElfSymbol *const entry = &symbols.items[i];
        if (entry->binding == STB_LOCAL)
            continue;
        GElf_Versym index = VER_NDX_GLOBAL;
        gelf_getversym(indexes.data, (int)i, &index);
        const HostRequirement version = reader->versions[index & VERSION_INDEX_MASK];
        const HostSymbol symbol = {arena_string(reader->arena, entry->name), version.version,
                                   version.library, entry->binding == STB_WEAK};
        if (entry->section == SHN_UNDEF)
            LIST_ADD(reader->arena, &reader->facts->imports, symbol);
        else
            LIST_ADD(reader->arena, &reader->facts->exports, symbol);
    }
    return true;
}

bool host_facts_parse(Arena *arena, Bytes bytes, HostDepth depth, HostFacts *facts, Error *error)
{
    AUTO(ElfFile) elf = {0};
    if (!elf_file_open(&elf, bytes, error))
        return false;
    *facts = (HostFacts){.machine = elf.machine};
    for (size_t i = 0; i < elf.segments.count && !facts->interpreter; i++) {
        const ElfSegment *const segment = &elf.segments.items[i];
        if (segment->type == PT_INTERP)
            facts->interpreter = arena_copy(arena, segment->bytes.data, segment->bytes.size);
    }

    const Reader reader = {arena, &elf, facts,
                           ARENA_NEW(&elf.arena, HostRequirement, VERSION_INDEX_MASK + 1)};
    return read_dynamic(&reader, error) && read_requirements(&reader, error) &&
           read_definitions(&reader, error) &&
           (depth == HOST_LIBRARIES || read_symbols(&reader, error));
}

bool host_facts_read(Arena *arena, const char *path, HostDepth depth, HostFacts *facts,
                     Error *error)
{
    AUTO(Mapping) mapping = {0};
    if (!file_map(path, &mapping, error))
        return false;
    return host_facts_parse(arena, mapping.bytes, depth, facts, error) ||
           FAIL_WITHIN(error, "%s", path);
}
