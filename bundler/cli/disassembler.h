/* amd_comgr for the commands that show machine code: sought once, and only if it is needed. */
#pragma once

#include "cli/command.h"
#include "codeobj/comgr.h"

extern const Option option_comgr_rocm;

/* Start it with the invocation alone. */
typedef struct {
    const Invocation *invocation;
    Comgr comgr;
    Error failure; /* of the first attempt */
} Disassembler;

/* Takes it from the ROCm install, or else from the system. */
MUST_CHECK bool disassembler_open(Disassembler *disassembler, Error *error);
MUST_CHECK bool disassembler_run(Arena *arena, Disassembler *disassembler, Target target,
                                 Bytes code, Disassembly *disassembly, Error *error);

/* A new object with "offset", "words" and "text". */
json_t *instruction_to_json(const Disassembled *instruction);
/* Says each of an array of such objects on a line. */
void instructions_say(const Invocation *invocation, const char *prefix, const json_t *instructions);

/* Sets a kernel's "name", and "demangled" if it is a C++ symbol. */
void kernel_set_name(json_t *row, const char *symbol);
/* Both names of such a row, on one line for a terminal. */
const char *kernel_label(Arena *arena, const json_t *row);
