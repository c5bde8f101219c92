/* Readies decoded ops to run quickly. No shortcut changes a result or misses a fault. */
#pragma once

#include "base/arena.h"
#include "softgpu/isa/op.h"

/* The rows that one thread's ops share. It starts zeroed. */
typedef struct {
    Row *modified;      /* two for each source */
    Row *constants[64]; /* some that they use */
} SharedRows;

/* Takes those that an observer cannot tell, in a run of ops, and gives each its signature. One
 * that stops follows them. */
void shortcuts_take(Arena *arena, SharedRows *shared, HostPath path, Op *ops, size_t count);
/* And then the others. */
void shortcuts_take_unobserved(HostPath path, Op *ops, size_t count);

/* Whether the op matters only to an observer, as a hint or a wait does. */
bool shortcuts_can_skip(const Op *op);
