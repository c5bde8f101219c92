/* A minimum and a maximum in one, and IEEE 754-2019's of two floats, in which any NaN wins. */
#include "softgpu/isa/vector/lanewise.h"

static inline float minimum(float a, float b)
{
    return f32_minimum(a, b, b);
}

static inline float maximum(float a, float b)
{
    return -minimum(-a, -b);
}

TERNARY(vector_min_max_i32, I32, I32, I32, I32, GREATER(LESSER(a, b), c));
TERNARY(vector_max_min_i32, I32, I32, I32, I32, LESSER(GREATER(a, b), c));
TERNARY(vector_min_max_u32, U32, U32, U32, U32, GREATER(LESSER(a, b), c));
TERNARY(vector_max_min_u32, U32, U32, U32, U32, LESSER(GREATER(a, b), c));
TERNARY(vector_min_max_f16, F16, F16, F16, F16, f32_max(f32_min(a, b), c));
TERNARY(vector_max_min_f16, F16, F16, F16, F16, f32_min(f32_max(a, b), c));
TERNARY(vector_min_max_f32, F32, F32, F32, F32, f32_max(f32_min(a, b), c));
TERNARY(vector_max_min_f32, F32, F32, F32, F32, f32_min(f32_max(a, b), c));

BINARY(vector_minimum_f16, F16, F16, F16, minimum(a, b));
BINARY(vector_maximum_f16, F16, F16, F16, maximum(a, b));
BINARY(vector_minimum_f32, F32, F32, F32, minimum(a, b));
BINARY(vector_maximum_f32, F32, F32, F32, maximum(a, b));
BINARY(vector_minimum_f64, F64, F64, F64, isunordered(a, b) ? (double)NAN : f64_min(a, b));
BINARY(vector_maximum_f64, F64, F64, F64, isunordered(a, b) ? (double)NAN : f64_max(a, b));
TERNARY(vector_minimum_maximum_f16, F16, F16, F16, F16, maximum(minimum(a, b), c));
TERNARY(vector_maximum_minimum_f16, F16, F16, F16, F16, minimum(maximum(a, b), c));
TERNARY(vector_minimum_maximum_f32, F32, F32, F32, F32, maximum(minimum(a, b), c));
TERNARY(vector_maximum_minimum_f32, F32, F32, F32, F32, minimum(maximum(a, b), c));
