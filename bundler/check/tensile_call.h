/* Tensile's calling convention for its assembly kernels, by the names in their metadata. */
#pragma once

#include "check/launching.h"
#include "check/tensile_name.h"

/* Whether every argument is one whose meaning we know, and none that the product needs is absent.
 * Else the verdict is "unsupported", and names the argument. */
MUST_CHECK bool tensile_call_is_known(const KernelMetadata *metadata, Verdict *verdict);

/* For a known call. Each Matrix is the plan's buffer of that index. */
PlanStep tensile_call_step(Arena *arena, const GemmCheck *gemm, Tiling tiling,
                           const Signature *signature);
