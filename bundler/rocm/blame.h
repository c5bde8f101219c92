/* For this part alone: whether a failed compile is the fault of the install or of the source. */
#pragma once

#include "rocm/toolchain.h"

/* Fails, with STATUS_UNABLE and the remedy, if the compiler's words show a gap in the install.
 * The toolchain's probe must have been taken. */
MUST_CHECK bool blame_is_elsewhere(Toolchain toolchain, const Outcome *outcome, Error *error);
