/* A 64-bit little-endian ELF file in memory, for the GPU or the host, read through libelf.
 *
 * Every name and every `Bytes` has been checked to lie inside the file, and lives as long as both
 * the file's bytes and the ElfFile. Constants are those of <elf.h>. A fault is STATUS_INVALID, with
 * a message that does not name the file. One thread at a time may use an ElfFile. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

#include <libelf.h>

typedef struct {
    const char *name;
    uint32_t type;
    uint64_t flags;
    uint64_t address;
    uint64_t size;
    uint64_t alignment;
    uint32_t link;
    Bytes bytes; /* empty for SHT_NOBITS */
} ElfSection;

typedef struct {
    uint32_t type;
    uint32_t flags;
    uint64_t address;
    uint64_t memory_size;
    uint64_t alignment;
    Bytes bytes; /* of a PT_LOAD, never more than memory_size; zeros follow them */
} ElfSegment;

/* Start it as `{0}`. */
typedef struct {
    Arena arena;
    Bytes bytes;
    Elf *handle;
    uint16_t type;
    uint16_t machine;
    uint8_t os_abi;
    uint8_t abi_version;
    uint32_t flags;
    LIST(ElfSection) sections; /* by their index in the file */
    LIST(ElfSegment) segments;
} ElfFile;
void ElfFile_cleanup(ElfFile *file);

bool is_elf(Bytes bytes);
/* Reads the headers only. */
MUST_CHECK bool elf_file_open(ElfFile *file, Bytes bytes, Error *error);

/* Whether it was split from a program, and has kept only the names of its code and data. */
bool elf_file_is_debug_only(const ElfFile *file);

/* The first such section, or NULL. */
const ElfSection *elf_file_section_named(const ElfFile *file, const char *name);
const ElfSection *elf_file_section_of_type(const ElfFile *file, uint32_t type);
/* libelf's view of one of the file's sections, for its gelf_get* functions. */
MUST_CHECK bool elf_file_data(const ElfFile *file, const ElfSection *section, Elf_Data **data,
                              Error *error);
/* A string in the table that `section` links to. */
MUST_CHECK bool elf_file_string(const ElfFile *file, const ElfSection *section, uint64_t offset,
                                const char **string, Error *error);

typedef struct {
    const char *name;
    uint64_t value;
    uint64_t size;
    uint8_t type;
    uint8_t binding;
    uint16_t section; /* an index, or SHN_UNDEF, SHN_ABS and the like */
} ElfSymbol;

typedef LIST(ElfSymbol) ElfSymbols;

/* The whole of SHT_DYNSYM or SHT_SYMTAB, by index. It is empty if there is no such table. */
MUST_CHECK bool elf_file_symbols(Arena *arena, const ElfFile *file, uint32_t table,
                                 ElfSymbols *symbols, Error *error);

typedef struct {
    uint64_t address; /* not checked: it may lie anywhere */
    uint32_t type;
    uint32_t symbol; /* a valid index into SHT_DYNSYM, or 0 for none */
    int64_t addend;
} ElfRelocation;

typedef LIST(ElfRelocation) ElfRelocations;

/* Those that a loader applies. */
MUST_CHECK bool elf_file_relocations(Arena *arena, const ElfFile *file, ElfRelocations *relocations,
                                     Error *error);

typedef struct {
    const char *owner; /* "AMDGPU", "GNU" */
    uint32_t type;
    Bytes description;
} ElfNote;

typedef LIST(ElfNote) ElfNotes;

MUST_CHECK bool elf_file_notes(Arena *arena, const ElfFile *file, ElfNotes *notes, Error *error);
