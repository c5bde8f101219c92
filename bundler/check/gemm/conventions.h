/* The ways in which Tensile's generators have passed arguments, each in a file of its name. */
#pragma once

#include "check/gemm/binding.h"

typedef struct {
    const char *marks[2]; /* its kernels have arguments of these names; either may be NULL */
    void (*bind)(Binding *binding);
} Convention;

extern const Convention tensile5_convention;    /* rocBLAS 5 */
extern const Convention tensile6_convention;    /* rocBLAS 6 */
extern const Convention tensilelite_convention; /* hipBLASLt */
extern const Convention streamk_convention;     /* hipBLASLt's StreamK */

/* What they have in common, in tensile.c. */

/* Binds alpha and beta, and the addresses of A to D, under these names, and requires them. */
void tensile_bind_operands(Binding *binding, const char *alpha, const char *beta,
                           const char *address_prefix);
/* strideA0 to strideD1, and SizesFree0 to SizesSum0. */
void tensile_bind_numbered(Binding *binding);
/* As the kernel is told of it. One that works in a single buffer gets D for C. */
Layout tensile_layout(const Binding *binding, Tensor tensor);
/* rocBLAS's grid, and the arguments that map it to tiles. */
void tensile_bind_grid(Binding *binding);
/* How many rounds of the loop cover the bytes by which neighbours stagger their start, as a power
 * of two. */
uint32_t tensile_stagger_shift(const Binding *binding, uint32_t bytes);

/* The grid of a persistent kernel is sized as for the CPU device, so that it is the same on all. */
enum { TENSILE_COMPUTE_UNITS = 32 };
