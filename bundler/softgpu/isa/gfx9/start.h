/* What a gfx9 kernel's descriptor asks for, and what its waves start with. See Family. */
#pragma once

#include "softgpu/isa/grid.h"

MUST_CHECK bool gfx9_start_grid(Grid *grid, Stop *stop);
void gfx9_start_wave(const Grid *grid, Wave *wave);
