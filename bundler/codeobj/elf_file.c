#include "codeobj/elf_file.h"

#include "base/text.h"

#include <gelf.h>
#include <inttypes.h>
#include <limits.h>

void ElfFile_cleanup(ElfFile *file)
{
    elf_end(file->handle);
    Arena_cleanup(&file->arena);
    *file = (ElfFile){0};
}

bool is_elf(Bytes bytes)
{
    return bytes_start_with(bytes, ELFMAG);
}

static bool damaged(Error *error, const char *part)
{
    return FAIL(error, STATUS_INVALID, "the ELF file is damaged: cannot read its %s", part);
}

static bool slice(const ElfFile *file, uint64_t offset, uint64_t size, const char *part,
                  Bytes *bytes, Error *error)
{
    *bytes = (Bytes){file->bytes.data, 0};
    if (size == 0 || bytes_slice(file->bytes, offset, size, bytes))
        return true;
    return FAIL(error, STATUS_INVALID,
                "the ELF file is cut short: it has %" PRIu64 " bytes, but %s takes %" PRIu64
                " from byte %" PRIu64,
                file->bytes.size, part, size, offset);
}

static bool string_at(const ElfFile *file, size_t table, uint64_t offset, const char **string,
                      Error *error)
{
    const Bytes strings =
        table < file->sections.count ? file->sections.items[table].bytes : (Bytes){0};
    if (offset >= strings.size || strings.data[strings.size - 1] != '\0')
        return damaged(error, "names");
    *string = (const char *)strings.data + offset;
    return true;
}

static bool name_sections(ElfFile *file, Error *error)
{
    size_t names = 0;
    if (elf_getshdrstrndx(file->handle, &names) != 0)
        return damaged(error, "section names");
    for (size_t i = 0; names != SHN_UNDEF && i < file->sections.count; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(file->handle, i), &header))
            return damaged(error, "section table");
        if (!string_at(file, names, header.sh_name, &file->sections.items[i].name, error))
            return false;
    }
    return true;
}

static bool read_sections(ElfFile *file, Error *error)
{
    size_t count = 0;
    if (elf_getshdrnum(file->handle, &count) != 0)
        return damaged(error, "section table");
    for (size_t i = 0; i < count; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(file->handle, i), &header))
            return damaged(error, "section table");
        ElfSection section = {
            .name = "",
            .type = header.sh_type,
            .flags = header.sh_flags,
            .address = header.sh_addr,
            .size = header.sh_size,
            .alignment = header.sh_addralign,
            .link = header.sh_link,
        };
        const bool stored = section.type != SHT_NOBITS && section.type != SHT_NULL;
        if (!slice(file, header.sh_offset, stored ? section.size : 0, "a section", &section.bytes,
                   error))
            return false;
        LIST_ADD(&file->arena, &file->sections, section);
    }
    return count == 0 || name_sections(file, error);
}

static bool read_segments(ElfFile *file, int count, Error *error)
{
    for (int i = 0; i < count; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(file->handle, i, &header) ||
            (header.p_type == PT_LOAD && header.p_filesz > header.p_memsz))
            return damaged(error, "segment table");
        ElfSegment segment = {
            .type = header.p_type,
            .flags = header.p_flags,
            .address = header.p_vaddr,
            .memory_size = header.p_memsz,
            .alignment = header.p_align,
        };
        if (!slice(file, header.p_offset, header.p_filesz, "a segment", &segment.bytes, error))
            return false;
        LIST_ADD(&file->arena, &file->segments, segment);
    }
    return true;
}

bool elf_file_is_debug_only(const ElfFile *file)
{
    const ElfSection *const text = elf_file_section_named(file, ".text");
    return text && text->type == SHT_NOBITS;
}

bool elf_file_open(ElfFile *file, Bytes bytes, Error *error)
{
    Bytes table;
    file->bytes = bytes;
    if (!is_elf(bytes))
        return FAIL(error, STATUS_INVALID, "not an ELF file");
    if (!slice(file, 0, sizeof(Elf64_Ehdr), "its header", &table, error))
        return false;
    if (bytes.data[EI_CLASS] != ELFCLASS64 || bytes.data[EI_DATA] != ELFDATA2LSB)
        return FAIL(error, STATUS_INVALID, "not a 64-bit little-endian ELF file");

    /* libelf writes to an image only to change its byte order. */
    elf_version(EV_CURRENT);
    file->handle = elf_memory((char *)(uintptr_t)bytes.data, bytes.size);
    GElf_Ehdr header;
    if (!file->handle || !gelf_getehdr(file->handle, &header))
        return damaged(error, "header");
    file->type = header.e_type;
    file->machine = header.e_machine;
    file->os_abi = header.e_ident[EI_OSABI];
    file->abi_version = header.e_ident[EI_ABIVERSION];
    file->flags = header.e_flags;

    /* libelf would take a table past the end for no table. A file of debug information keeps the
     * program's segment table, without the contents. */
    return slice(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), "its section table",
                 &table, error) &&
           read_sections(file, error) &&
           (elf_file_is_debug_only(file) || read_segments(file, header.e_phnum, error));
}

const ElfSection *elf_file_section_named(const ElfFile *file, const char *name)
{
    for (size_t i = 0; i < file->sections.count; i++)
        if (string_equal(file->sections.items[i].name, name))
            return &file->sections.items[i];
    return NULL;
}

const ElfSection *elf_file_section_of_type(const ElfFile *file, uint32_t type)
{
    for (size_t i = 0; i < file->sections.count; i++)
        if (file->sections.items[i].type == type)
            return &file->sections.items[i];
    return NULL;
}

bool elf_file_data(const ElfFile *file, const ElfSection *section, Elf_Data **data, Error *error)
{
    /* libelf counts entries in an int. */
    const size_t index = (size_t)(section - file->sections.items);
    *data = section->size <= INT_MAX ? elf_getdata(elf_getscn(file->handle, index), NULL) : NULL;
    return *data || FAIL(error, STATUS_INVALID, "the ELF file is damaged: cannot read section %s",
                         section->name);
}

bool elf_file_string(const ElfFile *file, const ElfSection *section, uint64_t offset,
                     const char **string, Error *error)
{
    return string_at(file, section->link, offset, string, error);
}

bool elf_file_symbols(Arena *arena, const ElfFile *file, uint32_t table, ElfSymbols *symbols,
                      Error *error)
{
    *symbols = (ElfSymbols){0};
    const ElfSection *const section = elf_file_section_of_type(file, table);
    Elf_Data *data = NULL;
    if (!section)
        return true;
    if (!elf_file_data(file, section, &data, error))
        return false;

    symbols->capacity = data->d_size / sizeof(Elf64_Sym);
    symbols->items = ARENA_NEW(arena, ElfSymbol, symbols->capacity);
    for (; symbols->count < symbols->capacity; symbols->count++) {
        GElf_Sym entry;
        if (!gelf_getsym(data, (int)symbols->count, &entry))
            return damaged(error, "symbols");
        ElfSymbol *const symbol = &symbols->items[symbols->count];
        *symbol = (ElfSymbol){
            .value = entry.st_value,
            .size = entry.st_size,
            .type = GELF_ST_TYPE(entry.st_info),
            .binding = GELF_ST_BIND(entry.st_info),
            .section = entry.st_shndx,
        };
        if (!elf_file_string(file, section, entry.st_name, &symbol->name, error))
            return false;
    }
    return true;
}

/* Sections that overlap could make a small file list its contents over and over. */
static bool take_data(const ElfFile *file, const ElfSection *section, uint64_t *taken,
                      Elf_Data **data, Error *error)
{
    *taken += section->size;
    return *taken <= file->bytes.size ? elf_file_data(file, section, data, error)
                                      : damaged(error, "sections, which overlap");
}

bool elf_file_relocations(Arena *arena, const ElfFile *file, ElfRelocations *relocations,
                          Error *error)
{
    const ElfSection *const symbols = elf_file_section_of_type(file, SHT_DYNSYM);
    const uint64_t symbol_count = symbols ? symbols->size / sizeof(Elf64_Sym) : 0;
    uint64_t taken = 0;
    *relocations = (ElfRelocations){0};
    for (size_t i = 0; i < file->sections.count; i++) {
        const ElfSection *const section = &file->sections.items[i];
        Elf_Data *data = NULL;
        if (section->type != SHT_RELA || !(section->flags & SHF_ALLOC))
            continue;
        if (!take_data(file, section, &taken, &data, error))
            return false;
        GElf_Rela entry;
        for (int j = 0; gelf_getrela(data, j, &entry); j++) {
            const uint32_t symbol = (uint32_t)GELF_R_SYM(entry.r_info);
            if (symbol != 0 && symbol >= symbol_count)
                return damaged(error, "relocations");
            LIST_ADD(arena, relocations,
                     (ElfRelocation){entry.r_offset, (uint32_t)GELF_R_TYPE(entry.r_info), symbol,
                                     entry.r_addend});
        }
    }
    return true;
}

static void add_notes(Arena *arena, Elf_Data *data, ElfNotes *notes)
{
    const uint8_t *const start = data->d_buf;
    GElf_Nhdr header;
    size_t name = 0;
    size_t description = 0;
    for (size_t at = 0; (at = gelf_getnote(data, at, &header, &name, &description)) != 0;)
        LIST_ADD(arena, notes,
                 (ElfNote){arena_copy(arena, start + name, header.n_namesz),
                           header.n_type,
                           {start + description, header.n_descsz}});
}

bool elf_file_notes(Arena *arena, const ElfFile *file, ElfNotes *notes, Error *error)
{
    uint64_t taken = 0;
    *notes = (ElfNotes){0};
    for (size_t i = 0; i < file->sections.count; i++) {
        const ElfSection *const section = &file->sections.items[i];
        Elf_Data *data = NULL;
        if (section->type != SHT_NOTE || section->size == 0)
            continue;
        if (!take_data(file, section, &taken, &data, error))
            return false;
        add_notes(arena, data, notes);
    }
    return true;
}
