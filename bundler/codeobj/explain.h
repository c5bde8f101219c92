/* Decides whether two ELF files differ only in what a build's circumstances put there. */
#pragma once

#include "codeobj/alignment.h"
#include "codeobj/container.h"

/* Sections of one name, in their order. One that the other file lacks has NULL beside it. */
typedef struct {
    const ElfSection *a;
    const ElfSection *b;
} SectionPair;

typedef LIST(SectionPair) SectionPairs;

SectionPairs sections_pair(Arena *arena, const ElfFile *a, const ElfFile *b);
/* Whether it differs in nothing but its place. */
bool section_is_same(SectionPair pair);
/* Debug information, and tables that only follow from other sections. */
bool section_is_secondary(const ElfSection *section);

/* To be combined with `|`. */
enum {
    DIFFERS_IN_PATH = 1,
    DIFFERS_IN_DEBUG = 2,
    DIFFERS_IN_CUID = 4,
    DIFFERS_IN_PACKAGING = 8, /* how code objects are bundled, or sections laid out */
    DIFFERS_IN_SUBSTANCE = 16,
};

typedef struct {
    const ElfFile *elf;
    const Container *fat; /* of a host file: its fat binary, which is left to the caller */
} Explained;

/* The ways in which the two differ. With DIFFERS_IN_SUBSTANCE, which is also the answer for what
 * cannot be read, the others may be incomplete. Paths that differ are added to `paths`. */
unsigned explain_difference(Arena *arena, Explained a, Explained b, TextPairs *paths);
