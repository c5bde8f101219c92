/* Which lane a data-parallel primitive reads. */
#pragma once

#include <stdbool.h>

bool dpp_is_valid(unsigned control);
/* The lane that `lane` reads under a valid control, or -1 for none. */
int dpp_source_lane(unsigned control, int lane);
