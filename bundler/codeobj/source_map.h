/* From an address in a linked ELF file, the GPU's or the host's, to its symbol and source line.
 * What the file does not tell, or tells in a damaged form, is simply unknown. */
#pragma once

#include "codeobj/elf_file.h"

/* Start it as `{0}`. One thread at a time may use it. */
typedef struct {
    Arena arena;
    ElfFile elf;
    ElfSymbols symbols;
    struct Dwarf *dwarf;
} SourceMap;
void SourceMap_cleanup(SourceMap *map);

/* The bytes must last as long as the map. */
void source_map_open(SourceMap *map, Bytes file);

/* The function (STT_FUNC) or variable (STT_OBJECT) that holds the address, or NULL. One without a
 * size reaches to the next. */
const ElfSymbol *source_map_symbol(const SourceMap *map, uint8_t type, uint64_t address);

typedef struct {
    /* "kernels/reduce.hip:14", from the compiler's working folder if the file is in it. Where the
     * compiler merged several lines it is the file alone. NULL if it is unknown. */
    const char *text;
    bool is_users; /* not a line of ROCm's, the compiler's or the system's headers */
} SourceLine;

/* Of inlined code, the innermost line that is the user's, if any is. */
SourceLine source_map_line(Arena *arena, const SourceMap *map, uint64_t address);

/* Is in the name of the host function that clang writes to launch a kernel. */
#define KERNEL_STUB_MARK "__device_stub__"
