/* What a kernel's descriptor asks for in every family. */
#pragma once

#include "softgpu/isa/grid.h"

/* Bits of `resources_2`. */
enum { WANTS_SCRATCH_OFFSET = 1 << 0, WANTS_WORKGROUP_X = 1 << 7, WANTS_WORKGROUP_INFO = 1 << 10 };

/* Sets the grid's `user_sgprs`, and returns how many they are. */
unsigned start_fill_user_sgprs(Grid *grid);

uint32_t start_mode(const KernelDescriptor *descriptor);

/* Gives a wave the user SGPRs and its work-items' ids. Returns the SGPR that comes next. */
uint32_t *start_registers(const Grid *grid, Wave *wave);
/* Puts those that the kernel wants from `next` on, and returns the SGPR after them. */
uint32_t *start_workgroup_ids(const Grid *grid, const Wave *wave, uint32_t *next);
