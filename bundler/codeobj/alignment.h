/* Lays the sections of one ELF file over those of another.
 *
 * A longer path moves all that follows it, and changes every reference to what has moved. To see
 * past that, an alignment learns where each address of the first file went in the second, and
 * accepts a differing field only if it is a reference that followed its target. */
#pragma once

#include "codeobj/elf_file.h"
#include "codeobj/incidental.h"

typedef LIST(TextPair) TextPairs;

/* From this address of the first file on, addresses correspond to those from `to`. */
typedef struct {
    uint64_t from;
    uint64_t to;
} Stretch;

/* A byte that differs, and that no path or cuid accounts for. */
typedef struct {
    const ElfSection *a;
    const ElfSection *b;
    uint64_t a_offset;
    uint64_t b_offset;
} Spot;

/* Start it with the arena alone. Add all sections, then settle it, then ask. */
typedef struct {
    Arena *arena;
    LIST(Stretch) stretches;
    uint64_t end; /* of the first file's addresses */
    LIST(Spot) spots;
    TextPairs paths; /* that differ */
    bool cuid_differs;
} Alignment;

/* Notes that a section, or a part of it, has moved, without looking at its bytes. */
void alignment_add_move(Alignment *alignment, const ElfSection *a, uint64_t a_offset, uint64_t to);
/* False if the two clearly differ in more than paths, cuids and references. */
bool alignment_add_contents(Alignment *alignment, const ElfSection *a, const ElfSection *b);
/* Whether two strings are the same but for a path or a cuid, which it notes. */
bool alignment_add_texts(Alignment *alignment, TextPair texts);
/* Whether every spot is a reference that followed its target. */
bool alignment_settle(Alignment *alignment);

/* Whether two values are equal, or are the addresses of one thing. */
bool alignment_agrees(const Alignment *alignment, uint64_t a, uint64_t b);

/* How many bytes the two have in common at their start. */
uint64_t common_prefix(Bytes a, Bytes b);
