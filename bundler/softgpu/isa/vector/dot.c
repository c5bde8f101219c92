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

static inline float f16_dot(uint32_t a, uint32_t b, float c)
{
    double products = (double)f16_of(a) * f16_of(b) + (double)f16_of(a >> 16) * f16_of(b >> 16);
    return f32_flush((float)(products + f32_flush(c)));
}

static inline double bf16_dot(uint32_t a, uint32_t b, float c)
{
    return (double)bf16_of(a) * bf16_of(b) + (double)bf16_of(a >> 16) * bf16_of(b >> 16) + c;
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

TERNARY(dot_f16, F32, F16_PAIR, F16_PAIR, F32, f16_dot(a, b, c));
TERNARY(dot_f16_flushed, F32, F16_PAIR, F16_PAIR, F32,
        f16_dot(f16_flush_pair(a), f16_flush_pair(b), c));
TERNARY(dot_bf16, F32, BF16_PAIR, BF16_PAIR, F32, bf16_dot(a, b, c));
TERNARY(dot_i16, U32, I16_PAIR, I16_PAIR, I32, signed_dot(a, b, 16) + c);
TERNARY(dot_u16, U32, I16_PAIR, I16_PAIR, U32, unsigned_dot(a, b, 16) + c);
TERNARY(dot_i8, U32, U32, U32, I32, signed_dot(a, b, 8) + c);
TERNARY(dot_u8, U32, U32, U32, U32, unsigned_dot(a, b, 8) + c);
TERNARY(dot_i4, U32, U32, U32, I32, signed_dot(a, b, 4) + c);
TERNARY(dot_u4, U32, U32, U32, U32, unsigned_dot(a, b, 4) + c);
TERNARY(dot_i16_sat, I32, I16_PAIR, I16_PAIR, I32, saturate_i32(signed_dot(a, b, 16) + c));
TERNARY(dot_u16_sat, U32, I16_PAIR, I16_PAIR, U32, saturate_u32(unsigned_dot(a, b, 16) + c));
TERNARY(dot_i8_sat, I32, U32, U32, I32, saturate_i32(signed_dot(a, b, 8) + c));
TERNARY(dot_u8_sat, U32, U32, U32, U32, saturate_u32(unsigned_dot(a, b, 8) + c));
TERNARY(dot_i4_sat, I32, U32, U32, I32, saturate_i32(signed_dot(a, b, 4) + c));
TERNARY(dot_u4_sat, U32, U32, U32, U32, saturate_u32(unsigned_dot(a, b, 4) + c));

TERNARY(distance_u8, U32, U32, U32, U32, distances(a, b, 8, false) + c);
TERNARY(distance_u8_high, U32, U32, U32, U32, (distances(a, b, 8, false) << 16) + c);
TERNARY(distance_u8_masked, U32, U32, U32, U32, distances(a, b, 8, true) + c);
TERNARY(distance_u16, U32, U32, U32, U32, distances(a, b, 16, false) + c);
TERNARY(distance_u32, U32, U32, U32, U32, distance(a, b) + c);
TERNARY(sliding, U64, U64, U32, U64, sliding_distances(a, b, c, false));
TERNARY(sliding_masked, U64, U64, U32, U64, sliding_distances(a, b, c, true));
TERNARY(average_u8, U32, U32, U32, U32, byte_averages(a, b, c));

static const Instruction rows[] = {
    {"v_dot2_f32_f16", VOP3P, 35, &dot_f16_flushed, .only = GFX90A},
    {"v_dot2_f32_f16", VOP3P, 35, &dot_f16, .only = FROM_GFX942},
    {"v_dot2c_f32_f16", VOP2, 55, &dot_f16_flushed, ACCUMULATES, GFX90A},
    {"v_dot2c_f32_f16", VOP2, 55, &dot_f16, ACCUMULATES, FROM_GFX942},
    {"v_dot2_f32_bf16", VOP3P, 26, &dot_bf16, .only = GFX950},
    {"v_dot2c_f32_bf16", VOP2, 22, &dot_bf16, ACCUMULATES, GFX950},
    {"v_dot2_i32_i16", VOP3P, 38, &dot_i16, .saturating = &dot_i16_sat},
    {"v_dot2_u32_u16", VOP3P, 39, &dot_u16, .saturating = &dot_u16_sat},
    {"v_dot4_i32_i8", VOP3P, 40, &dot_i8, .saturating = &dot_i8_sat},
    {"v_dot4_u32_u8", VOP3P, 41, &dot_u8, .saturating = &dot_u8_sat},
    {"v_dot8_i32_i4", VOP3P, 42, &dot_i4, .saturating = &dot_i4_sat},
    {"v_dot8_u32_u4", VOP3P, 43, &dot_u4, .saturating = &dot_u4_sat},
    {"v_dot2c_i32_i16", VOP2, 56, &dot_i16, ACCUMULATES, .saturating = &dot_i16_sat},
    {"v_dot4c_i32_i8", VOP2, 57, &dot_i8, ACCUMULATES, .saturating = &dot_i8_sat},
    {"v_dot8c_i32_i4", VOP2, 58, &dot_i4, ACCUMULATES, .saturating = &dot_i4_sat},

    {"v_sad_u8", VOP3, 473, &distance_u8},
    {"v_sad_hi_u8", VOP3, 474, &distance_u8_high},
    {"v_sad_u16", VOP3, 475, &distance_u16},
    {"v_sad_u32", VOP3, 476, &distance_u32},
    {"v_msad_u8", VOP3, 484, &distance_u8_masked},
    {"v_qsad_pk_u16_u8", VOP3, 485, &sliding},
    {"v_mqsad_pk_u16_u8", VOP3, 486, &sliding_masked},
    {"v_mqsad_u32_u8", VOP3, 487, NULL},
    {"v_lerp_u8", VOP3, 461, &average_u8},
};

const Family ON_PATH(dot_family) = FAMILY("dot products and distances", rows);
