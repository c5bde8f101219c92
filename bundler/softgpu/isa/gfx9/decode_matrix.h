/* The `refine` functions of gfx9's matrix instructions. */
#pragma once

#include "softgpu/isa/decoder.h"

void gfx9_refine_matrix(Decoder *decoder);
