/* A manifest's `toolchain` block. Each refusal is STATUS_UNABLE, and names the compiler. Answers
 * are kept in the toolchain's memo. */
#pragma once

#include "rocm/toolchain.h"

MUST_CHECK bool toolchain_require_clang(Toolchain toolchain, uint64_t major, Error *error);

/* Has the clang behind hipcc assemble one instruction for a target id. A refusal quotes the
 * assembler, and tells an instruction that the GPU lacks from operands that are not valid. */
MUST_CHECK bool toolchain_require_instruction(Toolchain toolchain, const char *target,
                                              const char *instruction, Strings flags, Error *error);

/* Call it after a failed compile: STATUS_UNABLE, with the remedy, if the toolchain cannot build
 * for this target id at all, so that the source is not to blame. */
MUST_CHECK bool toolchain_require_target(Toolchain toolchain, const char *target, Error *error);
