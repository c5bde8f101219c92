/* For this part alone: whether a failed compile is the fault of the install or of the source. */
#pragma once

#include "base/process.h"

/* Fails, with STATUS_UNABLE and the remedy, if the compiler's words show a gap in the install. */
MUST_CHECK bool install_gaps_check(const char *hipcc, const char *clang_version,
                                   const Outcome *outcome, Error *error);
