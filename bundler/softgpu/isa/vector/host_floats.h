/* As many floats as one of the host's registers holds, for sums that must stay in those. A compiler
 * left to itself keeps some in memory. */
#pragma once

#include <math.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined __AVX512F__
typedef __m512 HostFloats;
enum { HOST_FLOATS = 16 };
#elif defined __AVX2__
typedef __m256 HostFloats;
enum { HOST_FLOATS = 8 };
#else
typedef float HostFloats;
enum { HOST_FLOATS = 1 };
#endif

/* a b + c, rounded once. */
static inline HostFloats host_floats_fused(float a, HostFloats b, HostFloats c)
{
#if defined __AVX512F__
    return _mm512_fmadd_ps(_mm512_set1_ps(a), b, c);
#elif defined __AVX2__
    return _mm256_fmadd_ps(_mm256_set1_ps(a), b, c);
#else
    return fmaf(a, b, c);
#endif
}

/* These need an address that is aligned to the size. */

static inline HostFloats host_floats_at(const float *from)
{
    return *(const HostFloats *)from;
}

static inline void host_floats_put(float *to, HostFloats values)
{
    *(HostFloats *)to = values;
}
