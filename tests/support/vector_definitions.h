/* What the vector ALU's instructions do in one lane, after AMD's instruction set guides. A
 * definition is found by the mnemonic, and serves every type that the mnemonic comes in.
 *
 * Its `operands` are those of the assembly, the destination first:
 *   u32, f16...  a vector register of that type
 *   T, D         one of the mnemonic's last type, or of the one before
 *   pair         one that holds two of the type D
 *   vcc          a mask: the result, a carry out after the destination, or else a carry in
 *   K            a literal of the type T
 *   =            not written: the destination is also this source
 *   clamp        it may be added, and then the result saturates
 * Any other word is a modifier. */
#pragma once

#include "support/values.h"

typedef struct {
    Format type;     /* T */
    Integer a, b, c; /* the sources as whole numbers, or as bits */
    double x, y, z;  /* the same as real numbers */
    bool carry;
    unsigned lane;
} Lane;

/* A mnemonic is defined by one of these at most. */

/* Of any size: the caller wraps or saturates it, and the bit above the result is the carry. */
Integer define_integer(Lookup *lookup, const Lane *lane);
/* The caller rounds it, or truncates and saturates it. */
double define_real(Lookup *lookup, const Lane *lane);
/* Likewise, but the hardware may be an ulp away. */
double define_approximation(Lookup *lookup, const Lane *lane);
