/* Conversions, and packing two values into a register. */
#include "softgpu/isa/vector/lanewise.h"

/* A conversion to an integer saturates, and gives 0 for NaN. */
static inline double limited(double value, double least, double most)
{
    return isnan(value) ? 0 : LESSER(GREATER(value, least), most);
}

/* The same without leaving f32, which cannot hold the upper limits. */

static inline int32_t i32_of(float value)
{
    int32_t below_top = (int32_t)LESSER(GREATER(value, -0x1p31F), 0x1.fffffep30F);
    return isnan(value) ? 0 : value >= 0x1p31F ? INT32_MAX : below_top;
}

static inline uint32_t u32_of(float value)
{
    uint32_t below_top = (uint32_t)LESSER(GREATER(value, 0), 0x1.fffffep31F);
    return value >= 0x1p32F ? UINT32_MAX : below_top;
}

static inline uint32_t signed_norm(float value)
{
    return (uint32_t)(int32_t)f64_nearest(limited(value, -1, 1) * INT16_MAX);
}

static inline uint32_t unsigned_norm(float value)
{
    return (uint32_t)f64_nearest(limited(value, 0, 1) * UINT16_MAX);
}

static inline uint32_t f16_toward_zero(float value)
{
    uint32_t bits = f16_bits_of_f32(value);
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
    return (word & ~(0xffU << shift)) | (uint32_t)f64_nearest(limited(value, 0, UINT8_MAX))
                                            << shift;
}

UNARY(vector_f64_from_i32, F64, I32, a);
UNARY(vector_f64_from_u32, F64, U32, a);
UNARY(vector_f64_from_f32, F64, F32, a);
UNARY(vector_f32_from_i32, F32, I32, a);
UNARY(vector_f32_from_u32, F32, U32, a);
UNARY(vector_f32_from_f64, F32, F64, a);
UNARY(vector_f32_from_f16, F32, F16, a);
UNARY(vector_f32_from_bf16, F32, BF16, a);
UNARY(vector_f32_from_byte_0, F32, I32, a & 0xff);
UNARY(vector_f32_from_byte_1, F32, I32, a >> 8 & 0xff);
UNARY(vector_f32_from_byte_2, F32, I32, a >> 16 & 0xff);
UNARY(vector_f32_from_byte_3, F32, I32, a >> 24 & 0xff);
UNARY(vector_f32_from_sixteenths, F32, U32, (float)sign_extend(a, 4) / 16);
UNARY(vector_f16_from_f32, F16, F32, a);
UNARY(vector_f16_from_i16, F16, I16, a);
UNARY(vector_f16_from_u16, F16, U16, a);

UNARY(vector_i32_from_f64, I32, F64, limited(a, INT32_MIN, INT32_MAX));
UNARY(vector_u32_from_f64, U32, F64, limited(a, 0, UINT32_MAX));
UNARY(vector_i32_from_f32, I32, F32, i32_of(a));
UNARY(vector_u32_from_f32, U32, F32, u32_of(a));
UNARY(vector_i32_below_f32, I32, F32, i32_of(floorf(a)));
UNARY(vector_i32_near_f32, I32, F32, limited(floor(a + 0.5), INT32_MIN, INT32_MAX));
UNARY(vector_i16_from_f16, I16, F16, limited(a, INT16_MIN, INT16_MAX));
UNARY(vector_u16_from_f16, U16, F16, limited(a, 0, UINT16_MAX));
UNARY(vector_i32_from_i16, I32, I16, a);
UNARY(vector_u32_from_u16, U32, U16, a);
UNARY(vector_signed_norm_from_f16, U16, F16, signed_norm(a));
UNARY(vector_unsigned_norm_from_f16, U16, F16, unsigned_norm(a));

BINARY(vector_pack_f16, F16_PAIR, F16_BITS, F16_BITS, halves(a, b));
BINARY(vector_pack_f16_from_f32, F16_PAIR, F32, F32,
       halves(f16_bits_of_f32(a), f16_bits_of_f32(b)));
BINARY(vector_pack_f16_toward_zero, F16_PAIR, F32, F32,
       halves(f16_toward_zero(a), f16_toward_zero(b)));
BINARY(vector_pack_bf16_from_f32, BF16_PAIR, F32, F32, halves(bf16_bits(a), bf16_bits(b)));
BINARY(vector_pack_signed_norms, U32, F32, F32, halves(signed_norm(a), signed_norm(b)));
BINARY(vector_pack_unsigned_norms, U32, F32, F32, halves(unsigned_norm(a), unsigned_norm(b)));
BINARY(vector_pack_signed_norms_f16, U32, F16, F16, halves(signed_norm(a), signed_norm(b)));
BINARY(vector_pack_unsigned_norms_f16, U32, F16, F16, halves(unsigned_norm(a), unsigned_norm(b)));
BINARY(vector_pack_i16_from_f32, U32, F32, F32,
       halves((uint32_t)(int32_t)limited(a, INT16_MIN, INT16_MAX),
              (uint32_t)(int32_t)limited(b, INT16_MIN, INT16_MAX)));
BINARY(vector_pack_u16_from_f32, U32, F32, F32,
       halves((uint32_t)limited(a, 0, UINT16_MAX), (uint32_t)limited(b, 0, UINT16_MAX)));
BINARY(vector_pack_u16, U32, U32, U32, halves(LESSER(a, UINT16_MAX), LESSER(b, UINT16_MAX)));
BINARY(vector_pack_i16, U32, I32, I32,
       halves((uint32_t)clamp_i32(a, INT16_MIN, INT16_MAX),
              (uint32_t)clamp_i32(b, INT16_MIN, INT16_MAX)));
UNARY(vector_pack_u8, U16, I32,
      saturated_bytes(sign_extend((uint32_t)a, 16), a >> 16, 0, UINT8_MAX));
TERNARY(vector_shift_pack_i8, U16, I32, I32, U32,
        saturated_bytes(a >> (c & 31), b >> (c & 31), INT8_MIN, INT8_MAX));
TERNARY(vector_shift_pack_u8, U16, I32, I32, U32,
        saturated_bytes(a >> (c & 31), b >> (c & 31), 0, UINT8_MAX));
TERNARY(vector_insert_u8, U32, F32, U32, U32, insert_byte(a, b, c));
