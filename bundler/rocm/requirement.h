/* What a toolchain can do, as a manifest's `toolchain` block and `doctor` ask. Each refusal is
 * STATUS_UNABLE, and names the compiler. */
#pragma once

#include "rocm/toolchain.h"

MUST_CHECK bool toolchain_require_clang(Toolchain toolchain, uint64_t major, Error *error);

/* Has the clang behind hipcc assemble one instruction for a target id. A refusal quotes the
 * assembler, and tells an instruction that the GPU lacks from operands that are not valid. */
MUST_CHECK bool toolchain_require_instruction(Toolchain toolchain, const char *target,
                                              const char *instruction, Strings flags, Error *error);

/* The processors that hipcc can build for: clang knows them, and has their device libraries. */
MUST_CHECK bool toolchain_processors(Arena *arena, Toolchain toolchain, Strings *processors,
                                     Error *error);

/* Compiles and links a small program for a target id. */
MUST_CHECK bool toolchain_require_program(Toolchain toolchain, const char *target, Error *error);
