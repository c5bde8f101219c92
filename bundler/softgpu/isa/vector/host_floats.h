/* As many floats as one of the host's registers holds, for sums that must stay in those. A compiler
 * left to itself keeps some in memory. */
#pragma once

#include "softgpu/isa/vector/row.h"

typedef float HOST_VECTOR HostFloats;

/* a b + c, rounded once. */
static inline HostFloats host_floats_fused(float a, HostFloats b, HostFloats c)
{
#if defined __AVX512F__
    return _mm512_fmadd_ps(_mm512_set1_ps(a), b, c);
#elif defined __AVX2__
    return _mm256_fmadd_ps(_mm256_set1_ps(a), b, c);
#else
    return (HostFloats){fmaf(a, b[0], c[0]), fmaf(a, b[1], c[1]), fmaf(a, b[2], c[2]),
                        fmaf(a, b[3], c[3])};
#endif
}

static inline HostFloats host_floats_at(const void *from)
{
    return (HostFloats)words_at(from);
}

static inline void host_floats_put(void *to, HostFloats values)
{
    words_put(to, (Words)values);
}
