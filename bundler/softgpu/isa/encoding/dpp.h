/* Which lane a data-parallel primitive reads. */
#pragma once

#include "softgpu/isa/op.h"

/* A control is DPP16's nine bits; or this, with three bits for each of eight lanes. */
enum { DPP_ANY_OF_EIGHT = 1 << 24 };

bool dpp_is_valid_in_gfx9(unsigned control);
bool dpp_is_valid_in_rdna(unsigned control);

/* `rows` has a bit for each 16 lanes that are written, and `banks` one for each 4 within those. */
Dpp dpp_of(unsigned control, unsigned rows, unsigned banks);
