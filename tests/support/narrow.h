/* The elements of matrices and conversions, by their specifications and with none of the device's
 * code, and their places in a wave's registers. */
#pragma once

#include "softgpu/isa/wave.h"

typedef struct {
    const char *name; /* as in mnemonics */
    unsigned bits;
    int fraction_bits; /* 0 for an integer */
    int bias;
    double greatest; /* finite value */
    bool has_infinity;
    bool is_fnuz;
} Narrow;

/* The one that `word` starts with, as that target encodes it. */
const Narrow *narrow_named(const char *word, const char *target);

double narrow_value(const Narrow *format, uint64_t code);
/* The code of the greatest value that is not above `magnitude`, which is finite. The codes go on
 * past the format's greatest as if they were all finite. */
uint64_t narrow_below(const Narrow *format, double magnitude);
/* Of such a code. */
double narrow_magnitude(const Narrow *format, uint64_t code);
/* The format must hold the value exactly. */
uint64_t narrow_code(const Narrow *format, double value);

/* Items of `bits` bits lie side by side through `rows`. */
uint64_t item_get(const Row *rows, unsigned lane, unsigned item, unsigned bits);
void item_put(Row *rows, unsigned lane, unsigned item, unsigned bits, uint64_t value);
