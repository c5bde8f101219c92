/* What machine code shows of whether an access is atomic, and which pairs of accesses conflict.
 *
 * An access with a scope's bits is atomic within that scope. That takes in volatile loads from
 * memory, which have the same bits. Where an atomic store has none, as on gfx90a and in LDS, any
 * store may be one. It is taken for one beside an atomic load or an exchange, which is how flags
 * and locks are read, and for a plain one beside anything else. */
#pragma once

#include "softgpu/isa/grid.h"
#include "softgpu/sanitizer/history.h"

/* A record that says what kind of access it is, and nothing else. */
Record record_of_kind(const Wave *wave, const Op *op, const MemoryAccess *access);

/* Whether they race if they share a byte and nothing orders them. One of them writes. */
bool records_conflict(const Record *first, const Record *second, bool in_one_workgroup);

/* For a Site. */
const char *record_deed(const Record *record);
