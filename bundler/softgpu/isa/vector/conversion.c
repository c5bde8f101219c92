/* Conversions, and packing two values into a register. */
#include "softgpu/isa/vector/lanewise.h"

/* A conversion to an integer saturates, and gives 0 for NaN. */
static inline double limited(double value, double least, double most)
{
    return isnan(value) ? 0 : LESSER(GREATER(value, least), most);
}

static inline uint32_t signed_norm(float value)
{
    return (uint32_t)(int32_t)roundeven(limited(value, -1, 1) * INT16_MAX);
}

static inline uint32_t unsigned_norm(float value)
{
    return (uint32_t)roundeven(limited(value, 0, 1) * UINT16_MAX);
}

static inline uint32_t f16_toward_zero(float value)
{
    uint32_t bits = f16_bits(value);
    return bits - (fabsf(f16_of(bits)) > fabsf(value));
}

static inline uint32_t halves(uint32_t low, uint32_t high)
{
    return (low & 0xffff) | high << 16;
}

static inline uint32_t saturated_bytes(int32_t low, int32_t high, int32_t least, int32_t most)
{
    return ((uint32_t)clamp_i32(low, least, most) & 0xff) | (uint32_t)clamp_i32(high, least, most)
                                                                << 8;
}

static inline uint32_t insert_byte(float value, uint32_t place, uint32_t word)
{
    unsigned shift = 8 * (place & 3);
    return (word & ~(0xffU << shift)) | (uint32_t)roundeven(limited(value, 0, UINT8_MAX)) << shift;
}

UNARY(f64_from_i32, F64, I32, a);
UNARY(f64_from_u32, F64, U32, a);
UNARY(f64_from_f32, F64, F32, a);
UNARY(f32_from_i32, F32, I32, a);
UNARY(f32_from_u32, F32, U32, a);
UNARY(f32_from_f64, F32, F64, a);
UNARY(f32_from_f16, F32, F16, a);
UNARY(f32_from_bf16, F32, BF16, a);
UNARY(f32_from_byte_0, F32, I32, a & 0xff);
UNARY(f32_from_byte_1, F32, I32, a >> 8 & 0xff);
UNARY(f32_from_byte_2, F32, I32, a >> 16 & 0xff);
UNARY(f32_from_byte_3, F32, I32, a >> 24 & 0xff);
UNARY(f32_from_sixteenths, F32, U32, (float)sign_extend(a, 4) / 16);
UNARY(f16_from_f32, F16, F32, a);
UNARY(f16_from_i16, F16, I16, a);
UNARY(f16_from_u16, F16, U16, a);

UNARY(i32_from_f64, I32, F64, limited(a, INT32_MIN, INT32_MAX));
UNARY(u32_from_f64, U32, F64, limited(a, 0, UINT32_MAX));
UNARY(i32_from_f32, I32, F32, limited(a, INT32_MIN, INT32_MAX));
UNARY(u32_from_f32, U32, F32, limited(a, 0, UINT32_MAX));
UNARY(i32_below_f32, I32, F32, limited(floorf(a), INT32_MIN, INT32_MAX));
UNARY(i32_near_f32, I32, F32, limited(floor(a + 0.5), INT32_MIN, INT32_MAX));
UNARY(i16_from_f16, I16, F16, limited(a, INT16_MIN, INT16_MAX));
UNARY(u16_from_f16, U16, F16, limited(a, 0, UINT16_MAX));
UNARY(signed_norm_from_f16, U16, F16, signed_norm(a));
UNARY(unsigned_norm_from_f16, U16, F16, unsigned_norm(a));

BINARY(pack_f16, F16_PAIR, F16_BITS, F16_BITS, halves(a, b));
BINARY(pack_f16_from_f32, F16_PAIR, F32, F32, halves(f16_bits(a), f16_bits(b)));
BINARY(pack_f16_toward_zero, F16_PAIR, F32, F32, halves(f16_toward_zero(a), f16_toward_zero(b)));
BINARY(pack_bf16_from_f32, BF16_PAIR, F32, F32, halves(bf16_bits(a), bf16_bits(b)));
BINARY(pack_signed_norms, U32, F32, F32, halves(signed_norm(a), signed_norm(b)));
BINARY(pack_unsigned_norms, U32, F32, F32, halves(unsigned_norm(a), unsigned_norm(b)));
BINARY(pack_signed_norms_f16, U32, F16, F16, halves(signed_norm(a), signed_norm(b)));
BINARY(pack_unsigned_norms_f16, U32, F16, F16, halves(unsigned_norm(a), unsigned_norm(b)));
BINARY(pack_u16, U32, U32, U32, halves(LESSER(a, UINT16_MAX), LESSER(b, UINT16_MAX)));
BINARY(pack_i16, U32, I32, I32,
       halves((uint32_t)clamp_i32(a, INT16_MIN, INT16_MAX),
              (uint32_t)clamp_i32(b, INT16_MIN, INT16_MAX)));
UNARY(pack_u8, U16, I32, saturated_bytes(sign_extend((uint32_t)a, 16), a >> 16, 0, UINT8_MAX));
TERNARY(shift_pack_i8, U16, I32, I32, U32,
        saturated_bytes(a >> (c & 31), b >> (c & 31), INT8_MIN, INT8_MAX));
TERNARY(shift_pack_u8, U16, I32, I32, U32,
        saturated_bytes(a >> (c & 31), b >> (c & 31), 0, UINT8_MAX));
TERNARY(insert_u8, U32, F32, U32, U32, insert_byte(a, b, c));

static const Instruction rows[] = {
    {"v_cvt_f64_i32", VOP1, 4, &f64_from_i32},
    {"v_cvt_f64_u32", VOP1, 22, &f64_from_u32},
    {"v_cvt_f64_f32", VOP1, 16, &f64_from_f32},
    {"v_cvt_f32_i32", VOP1, 5, &f32_from_i32},
    {"v_cvt_f32_u32", VOP1, 6, &f32_from_u32},
    {"v_cvt_f32_f64", VOP1, 15, &f32_from_f64},
    {"v_cvt_f32_f16", VOP1, 11, &f32_from_f16},
    {"v_cvt_f32_bf16", VOP1, 91, &f32_from_bf16, .only = GFX950},
    {"v_cvt_f32_ubyte0", VOP1, 17, &f32_from_byte_0},
    {"v_cvt_f32_ubyte1", VOP1, 18, &f32_from_byte_1},
    {"v_cvt_f32_ubyte2", VOP1, 19, &f32_from_byte_2},
    {"v_cvt_f32_ubyte3", VOP1, 20, &f32_from_byte_3},
    {"v_cvt_off_f32_i4", VOP1, 14, &f32_from_sixteenths},
    {"v_cvt_f16_f32", VOP1, 10, &f16_from_f32},
    {"v_cvt_f16_u16", VOP1, 57, &f16_from_u16},
    {"v_cvt_f16_i16", VOP1, 58, &f16_from_i16},

    {"v_cvt_i32_f64", VOP1, 3, &i32_from_f64},
    {"v_cvt_u32_f64", VOP1, 21, &u32_from_f64},
    {"v_cvt_u32_f32", VOP1, 7, &u32_from_f32},
    {"v_cvt_i32_f32", VOP1, 8, &i32_from_f32},
    {"v_cvt_rpi_i32_f32", VOP1, 12, &i32_near_f32},
    {"v_cvt_flr_i32_f32", VOP1, 13, &i32_below_f32},
    {"v_cvt_u16_f16", VOP1, 59, &u16_from_f16},
    {"v_cvt_i16_f16", VOP1, 60, &i16_from_f16},
    {"v_cvt_norm_i16_f16", VOP1, 77, &signed_norm_from_f16},
    {"v_cvt_norm_u16_f16", VOP1, 78, &unsigned_norm_from_f16},

    {"v_pack_b32_f16", VOP3, 672, &pack_f16},
    {"v_cvt_pk_f16_f32", VOP3, 615, &pack_f16_from_f32, .only = GFX950},
    {"v_cvt_pk_bf16_f32", VOP3, 616, &pack_bf16_from_f32, .only = GFX950},
    {"v_cvt_pkrtz_f16_f32", VOP3, 662, &pack_f16_toward_zero},
    {"v_cvt_pknorm_i16_f32", VOP3, 660, &pack_signed_norms},
    {"v_cvt_pknorm_u16_f32", VOP3, 661, &pack_unsigned_norms},
    {"v_cvt_pknorm_i16_f16", VOP3, 665, &pack_signed_norms_f16},
    {"v_cvt_pknorm_u16_f16", VOP3, 666, &pack_unsigned_norms_f16},
    {"v_cvt_pk_u16_u32", VOP3, 663, &pack_u16},
    {"v_cvt_pk_i16_i32", VOP3, 664, &pack_i16},
    {"v_sat_pk_u8_i16", VOP1, 79, &pack_u8},
    {"v_ashr_pk_i8_i32", VOP3, 613, &shift_pack_i8, KEEPS_HALF, GFX950},
    {"v_ashr_pk_u8_i32", VOP3, 614, &shift_pack_u8, KEEPS_HALF, GFX950},
    {"v_cvt_pk_u8_f32", VOP3, 477, &insert_u8},
    {"v_cvt_pkaccum_u8_f32", VOP3, 496, &insert_u8, ACCUMULATES},
};

const Family ON_PATH(conversion_family) = FAMILY("conversions", rows);
