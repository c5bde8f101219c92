/* Sums over the parts of a register: dot products and sums of absolute differences. */
#include "softgpu/isa/vector/lanewise.h"

static inline int64_t signed_dot(uint32_t a, uint32_t b, unsigned width)
{
    int64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width)
        sum += (int32_t)(sign_extend(a >> shift, width) * sign_extend(b >> shift, width));
    return sum;
}

static inline uint64_t unsigned_dot(uint32_t a, uint32_t b, unsigned width)
{
    uint64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width)
        sum += (uint32_t)(low_bits(a >> shift, width) * low_bits(b >> shift, width));
    return sum;
}

static inline int32_t part_of(uint32_t word, unsigned width, bool is_signed)
{
    return is_signed ? sign_extend(word, width) : (int32_t)low_bits(word, width);
}

/* `signs` has a bit for each factor whose parts are signed. */
static inline int32_t mixed_dot(uint32_t a, uint32_t b, unsigned width, uint64_t signs)
{
    int32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width)
        sum += part_of(a >> shift, width, signs & 1) * part_of(b >> shift, width, signs & 2);
    return sum;
}

static inline double f16_products(uint32_t a, uint32_t b)
{
    return (double)f16_of(a) * f16_of(b) + (double)f16_of(a >> 16) * f16_of(b >> 16);
}

static inline float f16_dot(uint32_t a, uint32_t b, float c)
{
    return f32_flush((float)(f16_products(a, b) + f32_flush(c)));
}

static inline double bf16_dot(uint32_t a, uint32_t b, float c)
{
    return (double)bf16_of(a) * bf16_of(b) + (double)bf16_of(a >> 16) * bf16_of(b >> 16) + c;
}

static inline uint32_t bf16_flush_pair(uint32_t bits)
{
    return f32_bits(f32_flush(bf16_of(bits))) >> 16 | f32_bits(f32_flush(bf16_of(bits >> 16)));
}

/* It knows no denormals. */
static inline uint32_t dot_in_bf16(uint32_t a, uint32_t b, float c)
{
    float sum = (float)bf16_dot(bf16_flush_pair(a), bf16_flush_pair(b), f32_flush(c));
    return bf16_bits(isnan(sum) ? NAN : f32_flush(sum));
}

static inline uint32_t distance(uint32_t a, uint32_t b)
{
    return GREATER(a, b) - LESSER(a, b);
}

/* If `masked`, a zero in `b` counts for nothing. */
static inline uint32_t distances(uint32_t a, uint32_t b, unsigned width, bool masked)
{
    uint32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width) {
        uint32_t reference = low_bits(b >> shift, width);
        sum += masked && !reference ? 0 : distance(low_bits(a >> shift, width), reference);
    }
    return sum;
}

/* Four 16-bit sums, each a byte further along `a`. */
static inline uint64_t sliding_distances(uint64_t a, uint32_t b, uint64_t sums, bool masked)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint64_t sum = distances((uint32_t)(a >> 8 * i), b, 8, masked) + (sums >> 16 * i);
        result |= (sum & 0xffff) << 16 * i;
    }
    return result;
}

/* The low bit of each byte of `c` says which way to round. */
static inline uint32_t byte_averages(uint32_t a, uint32_t b, uint32_t c)
{
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & c & 0x01010101);
}

TERNARY(vector_dot_f16, F32, F16_PAIR, F16_PAIR, F32, f16_dot(a, b, c));
TERNARY(vector_dot_f16_flushed, F32, F16_PAIR, F16_PAIR, F32,
        f16_dot(f16_flush_pair(a), f16_flush_pair(b), c));
TERNARY(vector_dot_bf16, F32, BF16_PAIR, BF16_PAIR, F32, bf16_dot(a, b, c));
TERNARY(vector_dot_in_f16, F16_BITS, F16_PAIR, F16_PAIR, F16, f16_bits(f16_products(a, b) + c));
TERNARY(vector_dot_in_bf16, U16, BF16_PAIR, BF16_PAIR, BF16, dot_in_bf16(a, b, c));
TERNARY(vector_dot_i16, U32, I16_PAIR, I16_PAIR, I32, signed_dot(a, b, 16) + c);
TERNARY(vector_dot_u16, U32, I16_PAIR, I16_PAIR, U32, unsigned_dot(a, b, 16) + c);
TERNARY(vector_dot_i8, U32, U32, U32, I32, signed_dot(a, b, 8) + c);
TERNARY(vector_dot_u8, U32, U32, U32, U32, unsigned_dot(a, b, 8) + c);
TERNARY(vector_dot_i4, U32, U32, U32, I32, signed_dot(a, b, 4) + c);
TERNARY(vector_dot_u4, U32, U32, U32, U32, unsigned_dot(a, b, 4) + c);
TERNARY(vector_dot_i16_sat, I32, I16_PAIR, I16_PAIR, I32, saturate_i32(signed_dot(a, b, 16) + c));
TERNARY(vector_dot_u16_sat, U32, I16_PAIR, I16_PAIR, U32, saturate_u32(unsigned_dot(a, b, 16) + c));
TERNARY(vector_dot_i8_sat, I32, U32, U32, I32, saturate_i32(signed_dot(a, b, 8) + c));
TERNARY(vector_dot_u8_sat, U32, U32, U32, U32, saturate_u32(unsigned_dot(a, b, 8) + c));
TERNARY(vector_dot_i4_sat, I32, U32, U32, I32, saturate_i32(signed_dot(a, b, 4) + c));
TERNARY(vector_dot_u4_sat, U32, U32, U32, U32, saturate_u32(unsigned_dot(a, b, 4) + c));
TERNARY(vector_dot_mixed_8, U32, U32, U32, U32, (uint32_t)mixed_dot(a, b, 8, extra) + c);
TERNARY(vector_dot_mixed_4, U32, U32, U32, U32, (uint32_t)mixed_dot(a, b, 4, extra) + c);
TERNARY(vector_dot_mixed_8_sat, I32, U32, U32, I32,
        saturate_i32((int64_t)mixed_dot(a, b, 8, extra) + c));
TERNARY(vector_dot_mixed_4_sat, I32, U32, U32, I32,
        saturate_i32((int64_t)mixed_dot(a, b, 4, extra) + c));

TERNARY(vector_distance_u8, U32, U32, U32, U32, distances(a, b, 8, false) + c);
TERNARY(vector_distance_u8_high, U32, U32, U32, U32, (distances(a, b, 8, false) << 16) + c);
TERNARY(vector_distance_u8_masked, U32, U32, U32, U32, distances(a, b, 8, true) + c);
TERNARY(vector_distance_u16, U32, U32, U32, U32, distances(a, b, 16, false) + c);
TERNARY(vector_distance_u32, U32, U32, U32, U32, distance(a, b) + c);
TERNARY(vector_sliding, U64, U64, U32, U64, sliding_distances(a, b, c, false));
TERNARY(vector_sliding_masked, U64, U64, U32, U64, sliding_distances(a, b, c, true));
TERNARY(vector_average_u8, U32, U32, U32, U32, byte_averages(a, b, c));
