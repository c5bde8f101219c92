/* Compares the tables of two ELF files by what they mean, since one changed name reorders them. */
#pragma once

#include "codeobj/alignment.h"

/* Whether the symbols, relocations, libraries and entry points are the same, but for what the
 * settled alignment accounts for. False also if they cannot be read. */
bool linkage_agrees(Alignment *alignment, const ElfFile *a, const ElfFile *b);

/* Whether both have a cuid, and not the same. It holds however much else differs. */
bool linkage_cuids_differ(const ElfFile *a, const ElfFile *b);
