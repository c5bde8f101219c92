/* The fixtures that a check's program links, as the dynamic linker is to find them. */
#pragma once

#include "check/execution.h"

/* Puts each on the LD_LIBRARY_PATH of the open execution, under its file's name and its soname. */
MUST_CHECK bool libraries_offer(Execution *execution, Error *error);
