/* Learns which bits of an instruction's results depend on undefined ones by trying it: it runs on a
 * spare wave several times, with other values in the undefined bits, and a bit that does not always
 * come out the same is undefined.
 *
 * So no instruction's meaning is stated twice, and a bit is never called undefined in vain: `x &
 * 0`, `x - x`, a value that is selected away and a matrix's other rows are defined. */
#pragma once

#include "softgpu/sanitizer/register_shadow.h"

/* The room that trials take. One thread at a time may use it. */
typedef struct Trials Trials;

Trials *trials_new(void);
void trials_free(Trials *trials);

/* Gives the registers that `op` is about to write their shadows. It must be an op that neither
 * jumps nor reaches memory. */
void trials_propagate(Trials *trials, RegisterShadow *shadow, const Wave *wave, const Op *op);

/* The bits of an atomic's new value that depend on undefined ones. Both arrays have the old value
 * and the two operands. */
uint64_t trials_combine(const Operation *operation, const uint64_t values[3],
                        const uint64_t undefined[3]);
