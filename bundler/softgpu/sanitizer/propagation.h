/* Learns which bits of an instruction's results depend on undefined ones by running it on a spare
 * wave in several rounds, with other values in the undefined bits: a bit that does not always come
 * out the same is undefined. A comparison also gets the values that decide it.
 *
 * So no instruction's meaning is stated twice, and what an undefined bit cannot reach stays
 * defined: the result of a mask, of a selection that drops it, or in another row of a matrix. */
#pragma once

#include "softgpu/sanitizer/register_shadow.h"

/* The spare wave, and what its rounds gave. One thread at a time may use it. */
typedef struct Propagator Propagator;

Propagator *propagator_new(void);
void propagator_free(Propagator *propagator);

/* Gives the registers that `op` is about to write their shadows. It must be an op that neither
 * jumps nor reaches memory. */
void propagate_registers(Propagator *propagator, RegisterShadow *shadow, const Wave *wave,
                         const Op *op);

/* The bits of an atomic's new value that depend on undefined ones. Both arrays have the old value
 * and the two operands. */
uint64_t propagate_atomic(const Operation *operation, const uint64_t values[3],
                          const uint64_t undefined[3]);
