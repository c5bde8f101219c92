/* Before version 15, clang calls these for _Float16 in host code, and ROCm's runtime has them. */
#include "softgpu/hip/api/api.h"
#include "softgpu/isa/number.h"

static float from_half(uint16_t half)
{
    return f16_of(half);
}
EXPORT_AS(from_half, __gnu_h2f_ieee);

static uint16_t to_half(float value)
{
    return (uint16_t)f16_bits(value);
}
EXPORT_AS(to_half, __gnu_f2h_ieee);
