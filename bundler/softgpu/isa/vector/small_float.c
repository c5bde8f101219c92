/* Conversions to and from the floats of eight bits and fewer, and their dot products. */
#include "base/small_float.h"
#include "softgpu/isa/small_floats.h"
#include "softgpu/isa/vector/lanewise.h"
#include "softgpu/isa/vector/packing.h"

/* What the sources after the first are for. */
enum {
    PAIRED = 1 << 0,     /* the second has every other value */
    STOCHASTIC = 1 << 1, /* the second is the first value's noise */
    SCALED = 1 << 2,     /* the last one's exponent is the scale of the narrower side */
};

enum { WIDE_COUNT = 32 };

typedef struct {
    uint8_t count;
    Element to;
    Element from;
    uint8_t sources;
} Conversion;

static Element encoded(Element element, uint64_t extra)
{
    return extra & CONVERTS_FNUZ ? element_as_fnuz(element) : element;
}

/* The power of two that each lane's values are to be divided by. */
static void read_exponents(Row *exponents, const Row *scale, bool widens, unsigned lanes)
{
    EACH_LANE_BELOW(lane, lanes) {
        uint32_t biased = scale->lane[lane] >> 23 & 0xff;
        exponents->lane[lane] = widens ? 127 - biased : biased - 127;
    }
}

/* The highest exponent is NaN, whatever the scale's other bits. */
static void spread_nans(Floats *values, const Row *scale, unsigned lanes)
{
    EACH_LANE_BELOW(lane, lanes) {
        uint32_t nan = (scale->lane[lane] >> 23 & 0xff) == 0xff ? 0x7fc00000 : 0;
        values->lane[lane] = f32_of(f32_bits(values->lane[lane]) | nan);
    }
}

static void scale_to_f32(Floats *values, const Row *exponents, unsigned lanes)
{
    EACH_LANE_BELOW(lane, lanes) {
        double factor = power_of_two(-(int32_t)exponents->lane[lane]);
        values->lane[lane] = (float)(values->lane[lane] * factor);
    }
}

/* As v_prng_b32 does. */
static void advance(Row *noise, unsigned lanes)
{
    EACH_LANE_BELOW(lane, lanes)
        noise->lane[lane] = noise->lane[lane] << 1 ^ (noise->lane[lane] >> 31 ? 197 : 0);
}

/* The result may be in a source's rows. */
__attribute__((noinline)) static void convert(Conversion conversion, Row *rows,
                                              const Row *const sources[3], uint64_t extra,
                                              unsigned lanes)
{
    Element from = encoded(conversion.from, extra);
    Element to = encoded(conversion.to, extra);
    bool is_scaled = conversion.sources & SCALED;
    bool saturates = extra & MODE_F16_SATURATES;
    Packing packing = {saturates, saturates && to < OF_F16 && !(extra & KEEPS_INFINITY)};
    const Row *scale = sources[conversion.sources == SCALED ? 1 : 2];
    Row noise;
    Row exponents;
    if (conversion.sources & STOCHASTIC) {
        noise = *sources[1];
        packing.noise = &noise;
    }
    if (is_scaled) {
        read_exponents(&exponents, scale, from < OF_F16, lanes);
        packing.exponents = &exponents;
    }

    Row result[WIDE_COUNT];
    unsigned words = (conversion.count * element_bits(to) + 31) / 32;
    for (unsigned word = 0; word < words; word++)
        row_fill(&result[word], 0);
    Floats values;
    for (unsigned i = 0; i < conversion.count; i++) {
        unsigned paired = conversion.sources & PAIRED;
        unpack_element(&values, sources[i & paired], i >> paired, from, lanes);
        if (is_scaled)
            spread_nans(&values, scale, lanes);
        if (to != OF_F32) {
            pack_element(result, i, to, &values, packing, lanes);
        } else {
            if (is_scaled)
                scale_to_f32(&values, &exponents, lanes);
            EACH_LANE_BELOW(lane, lanes)
                put_F32(&result[i], lane, values.lane[lane]);
        }
        if (packing.noise)
            advance(&noise, lanes);
    }
    rows_write(rows, result, words, first_lanes(lanes));
}

/* A lane function sees the op's `immediate`, and nothing of the wave. */
static Op *execute_conversion(Wave *wave, Op *op)
{
    op->immediate =
        (op->immediate & ~MODE_F16_SATURATES) | (int32_t)(wave->mode & MODE_F16_SATURATES);
    return execute_lanes(wave, op);
}

#define CONVERSION(name, Result, A, B, C, count, to, from, sources)                                \
    static uint64_t name##_lanes(Row *rows, const Row *a, const Row *b, const Row *c,              \
                                 uint64_t extra, unsigned lanes)                                   \
    {                                                                                              \
        convert((Conversion){count, OF_##to, OF_##from, sources}, rows,                            \
                (const Row *const[]){a, b, c}, extra, lanes);                                      \
        return 0;                                                                                  \
    }                                                                                              \
    OPERATION(name, execute_conversion, TYPE_##Result, {TYPE_##A, TYPE_##B, TYPE_##C},             \
              .lanes = name##_lanes)

static Op *convert_wide(Conversion conversion, Wave *wave, Op *op)
{
    Row spares[3][2];
    const Row *sources[3];
    for (unsigned i = 0; i < 3; i++)
        sources[i] = source_rows(wave, &op->sources[i], spares[i]);
    Row result[WIDE_COUNT];
    convert(conversion, result, sources, wave->mode & MODE_F16_SATURATES, wave->size);
    rows_write(&wave->vector[op->destination], result, op->vector.words, wave_exec(wave));
    return op + 1;
}

/* Of 32 values, which take `given` registers in a source and `words` in the result. */
#define WIDE_CONVERSION(name, to, from, sources, given, words)                                     \
    static Op *name##_execute(Wave *wave, Op *op)                                                  \
    {                                                                                              \
        return convert_wide((Conversion){WIDE_COUNT, OF_##to, OF_##from, sources}, wave, op);      \
    }                                                                                              \
    OPERATION(name, name##_execute, TYPE_U32,                                                      \
              {TYPE_U32, (sources) == SCALED ? TYPE_F32 : TYPE_U32,                                \
               (sources) == SCALED ? TYPE_NONE : TYPE_F32},                                        \
              .runs = {given, (sources) & PAIRED ? (given) : 0, 0, words})

CONVERSION(small_f32_from_fp8, F32, U32, NONE, NONE, 1, F32, FP8, 0);
CONVERSION(small_f32_from_bf8, F32, U32, NONE, NONE, 1, F32, BF8, 0);
CONVERSION(small_2_f32_from_fp8, U64, U16, NONE, NONE, 2, F32, FP8, 0);
CONVERSION(small_2_f32_from_bf8, U64, U16, NONE, NONE, 2, F32, BF8, 0);
CONVERSION(small_2_fp8_from_f32, U16, F32, F32, NONE, 2, FP8, F32, PAIRED);
CONVERSION(small_2_bf8_from_f32, U16, F32, F32, NONE, 2, BF8, F32, PAIRED);
CONVERSION(small_sr_fp8_from_f32, U32, F32, U32, NONE, 1, FP8, F32, STOCHASTIC);
CONVERSION(small_sr_bf8_from_f32, U32, F32, U32, NONE, 1, BF8, F32, STOCHASTIC);
CONVERSION(scaled_2_fp8_from_f32, U16, F32, F32, F32, 2, FP8, F32, PAIRED | SCALED);
CONVERSION(scaled_2_bf8_from_f32, U16, F32, F32, F32, 2, BF8, F32, PAIRED | SCALED);
CONVERSION(scaled_sr_fp8_from_f32, U32, F32, U32, F32, 1, FP8, F32, STOCHASTIC | SCALED);
CONVERSION(scaled_sr_bf8_from_f32, U32, F32, U32, F32, 1, BF8, F32, STOCHASTIC | SCALED);
CONVERSION(scaled_2_f32_from_fp8, U64, U16, F32, NONE, 2, F32, FP8, SCALED);
CONVERSION(scaled_2_f32_from_bf8, U64, U16, F32, NONE, 2, F32, BF8, SCALED);
CONVERSION(scaled_f32_from_fp8, F32, U32, F32, NONE, 1, F32, FP8, SCALED);
CONVERSION(scaled_f32_from_bf8, F32, U32, F32, NONE, 1, F32, BF8, SCALED);
CONVERSION(scaled_2_fp4_from_f32, U32, F32, F32, F32, 2, FP4, F32, PAIRED | SCALED);
CONVERSION(scaled_sr_2_fp4_from_f32, U32, U64, U32, F32, 2, FP4, F32, STOCHASTIC | SCALED);
CONVERSION(scaled_2_f32_from_fp4, U64, U32, F32, NONE, 2, F32, FP4, SCALED);
CONVERSION(scaled_2_fp8_from_f16, U16, F16_PAIR, F32, NONE, 2, FP8, F16, SCALED);
CONVERSION(scaled_2_bf8_from_f16, U16, F16_PAIR, F32, NONE, 2, BF8, F16, SCALED);
CONVERSION(scaled_sr_fp8_from_f16, U32, F16, U32, F32, 1, FP8, F16, STOCHASTIC | SCALED);
CONVERSION(scaled_sr_bf8_from_f16, U32, F16, U32, F32, 1, BF8, F16, STOCHASTIC | SCALED);
CONVERSION(scaled_2_fp8_from_bf16, U16, BF16_PAIR, F32, NONE, 2, FP8, BF16, SCALED);
CONVERSION(scaled_2_bf8_from_bf16, U16, BF16_PAIR, F32, NONE, 2, BF8, BF16, SCALED);
CONVERSION(scaled_sr_fp8_from_bf16, U32, BF16, U32, F32, 1, FP8, BF16, STOCHASTIC | SCALED);
CONVERSION(scaled_sr_bf8_from_bf16, U32, BF16, U32, F32, 1, BF8, BF16, STOCHASTIC | SCALED);
CONVERSION(scaled_2_f16_from_fp8, U32, U16, F32, NONE, 2, F16, FP8, SCALED);
CONVERSION(scaled_2_f16_from_bf8, U32, U16, F32, NONE, 2, F16, BF8, SCALED);
CONVERSION(scaled_f16_from_fp8, U16, U32, F32, NONE, 1, F16, FP8, SCALED);
CONVERSION(scaled_f16_from_bf8, U16, U32, F32, NONE, 1, F16, BF8, SCALED);
CONVERSION(scaled_2_fp4_from_f16, U32, F16_PAIR, F32, NONE, 2, FP4, F16, SCALED);
CONVERSION(scaled_2_fp4_from_bf16, U32, BF16_PAIR, F32, NONE, 2, FP4, BF16, SCALED);
CONVERSION(scaled_sr_2_fp4_from_f16, U32, F16_PAIR, U32, F32, 2, FP4, F16, STOCHASTIC | SCALED);
CONVERSION(scaled_sr_2_fp4_from_bf16, U32, BF16_PAIR, U32, F32, 2, FP4, BF16, STOCHASTIC | SCALED);
CONVERSION(scaled_2_f16_from_fp4, U32, U32, F32, NONE, 2, F16, FP4, SCALED);
CONVERSION(scaled_2_bf16_from_fp4, U32, U32, F32, NONE, 2, BF16, FP4, SCALED);
CONVERSION(scaled_2_bf16_from_fp8, U32, U16, F32, NONE, 2, BF16, FP8, SCALED);
CONVERSION(scaled_2_bf16_from_bf8, U32, U16, F32, NONE, 2, BF16, BF8, SCALED);
CONVERSION(small_sr_f16_from_f32, U16, F32, U32, NONE, 1, F16, F32, STOCHASTIC);
CONVERSION(small_sr_bf16_from_f32, U16, F32, U32, NONE, 1, BF16, F32, STOCHASTIC);

WIDE_CONVERSION(scaled_32_fp6_from_f32, FP6, F32, PAIRED | SCALED, 16, 6);
WIDE_CONVERSION(scaled_32_bf6_from_f32, BF6, F32, PAIRED | SCALED, 16, 6);
WIDE_CONVERSION(scaled_sr_32_fp6_from_f32, FP6, F32, STOCHASTIC | SCALED, 32, 6);
WIDE_CONVERSION(scaled_sr_32_bf6_from_f32, BF6, F32, STOCHASTIC | SCALED, 32, 6);
WIDE_CONVERSION(scaled_32_f32_from_fp6, F32, FP6, SCALED, 6, 32);
WIDE_CONVERSION(scaled_32_f32_from_bf6, F32, BF6, SCALED, 6, 32);
WIDE_CONVERSION(scaled_32_fp6_from_f16, FP6, F16, SCALED, 16, 6);
WIDE_CONVERSION(scaled_32_fp6_from_bf16, FP6, BF16, SCALED, 16, 6);
WIDE_CONVERSION(scaled_32_bf6_from_f16, BF6, F16, SCALED, 16, 6);
WIDE_CONVERSION(scaled_32_bf6_from_bf16, BF6, BF16, SCALED, 16, 6);
WIDE_CONVERSION(scaled_sr_32_fp6_from_f16, FP6, F16, STOCHASTIC | SCALED, 16, 6);
WIDE_CONVERSION(scaled_sr_32_fp6_from_bf16, FP6, BF16, STOCHASTIC | SCALED, 16, 6);
WIDE_CONVERSION(scaled_sr_32_bf6_from_f16, BF6, F16, STOCHASTIC | SCALED, 16, 6);
WIDE_CONVERSION(scaled_sr_32_bf6_from_bf16, BF6, BF16, STOCHASTIC | SCALED, 16, 6);
WIDE_CONVERSION(scaled_32_f16_from_fp6, F16, FP6, SCALED, 6, 16);
WIDE_CONVERSION(scaled_32_bf16_from_fp6, BF16, FP6, SCALED, 6, 16);
WIDE_CONVERSION(scaled_32_f16_from_bf6, F16, BF6, SCALED, 6, 16);
WIDE_CONVERSION(scaled_32_bf16_from_bf6, BF16, BF6, SCALED, 6, 16);

static inline double dot(SmallFloat a_format, uint32_t a, SmallFloat b_format, uint32_t b)
{
    double sum = -0.0;
#pragma GCC unroll 4
    for (unsigned shift = 0; shift < 32; shift += 8)
        sum += small_float_value(a_format, a >> shift) * small_float_value(b_format, b >> shift);
    return sum;
}

TERNARY(small_dot_fp8_fp8, F32, U32, U32, F32, dot(small_e4m3, a, small_e4m3, b) + c);
TERNARY(small_dot_fp8_bf8, F32, U32, U32, F32, dot(small_e4m3, a, small_e5m2, b) + c);
TERNARY(small_dot_bf8_fp8, F32, U32, U32, F32, dot(small_e5m2, a, small_e4m3, b) + c);
TERNARY(small_dot_bf8_bf8, F32, U32, U32, F32, dot(small_e5m2, a, small_e5m2, b) + c);
