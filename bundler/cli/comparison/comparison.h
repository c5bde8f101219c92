/* What `fixture diff` finds: as JSON, and as the text that is made from that. */
#pragma once

#include "bundle/bundle.h"
#include "cli/disassembler.h"
#include "codeobj/compare.h"

/* Adds "summary", "differences", "code_objects" and so on. Where amd_comgr cannot show the first
 * differing instructions, the kernel's row says why. */
void comparison_add_binaries(Disassembler *disassembler, const Comparison *comparison,
                             json_t *into);

/* A bundle or a lock. */
typedef struct {
    const char *path;
    const Record *record;
    const Bundle *bundle; /* NULL for a lock; bytes are compared if both are unpacked */
} Recorded;

/* Adds "same", "summary", "changes", "fixtures" and "files". */
void comparison_add_records(Disassembler *disassembler, Recorded a, Recorded b, json_t *into);

/* Says what either added, with the summary last. Long lists are cut, unless `all`. */
void comparison_say(const Invocation *invocation, const json_t *result, bool all);
