/* The floats of eight bits and fewer: those of the Open Compute Project's 8-bit and microscaling
 * specifications, and the FNUZ ones of gfx942. Nothing here branches on a value, so that a loop
 * over values becomes vector code. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The codes that are no finite number. */
typedef enum __attribute__((packed)) {
    SPECIALS_NONE,
    SPECIALS_IEEE,    /* the highest exponent is infinity or NaN */
    SPECIALS_TOP_NAN, /* only the highest magnitude is NaN */
    SPECIALS_FNUZ,    /* what would be -0 is the one NaN */
} FloatSpecials;

typedef struct {
    uint8_t exponent_bits;
    uint8_t fraction_bits;
    uint8_t bias;
    FloatSpecials specials;
} SmallFloat;

static const SmallFloat small_e4m3 = {4, 3, 7, SPECIALS_TOP_NAN};
static const SmallFloat small_e5m2 = {5, 2, 15, SPECIALS_IEEE};
static const SmallFloat small_e4m3fnuz = {4, 3, 8, SPECIALS_FNUZ};
static const SmallFloat small_e5m2fnuz = {5, 2, 16, SPECIALS_FNUZ};
static const SmallFloat small_e2m3 = {2, 3, 1, SPECIALS_NONE};
static const SmallFloat small_e3m2 = {3, 2, 3, SPECIALS_NONE};
static const SmallFloat small_e2m1 = {2, 1, 1, SPECIALS_NONE};

static inline uint32_t small_float_sign(SmallFloat format)
{
    return 1U << (format.exponent_bits + format.fraction_bits);
}

/* The code of the greatest finite number. */
static inline uint32_t small_float_greatest(SmallFloat format)
{
    const uint32_t taken = format.specials == SPECIALS_IEEE ? 1U << format.fraction_bits
                                                            : format.specials == SPECIALS_TOP_NAN;
    return small_float_sign(format) - 1 - taken;
}

/* Of the low bits of `code`. It is exact. */
static inline float small_float_value(SmallFloat format, uint32_t code)
{
    const uint32_t sign = small_float_sign(format);
    const uint32_t magnitude = code & (sign - 1);
    const uint32_t greatest = small_float_greatest(format);
    const uint32_t infinity = format.specials == SPECIALS_IEEE ? greatest + 1 : sign;
    const uint32_t lone_nan = format.specials == SPECIALS_FNUZ ? sign : UINT32_MAX;

    float value = (float)(int32_t)magnitude;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t denormal = bits - ((format.bias + format.fraction_bits - 1U) << 23);
    const uint32_t normal =
        (magnitude << (23 - format.fraction_bits)) + ((127U - format.bias) << 23);
    bits = magnitude >> format.fraction_bits ? normal : denormal;
    bits = magnitude ? bits : 0;
    bits = magnitude > greatest ? 0x7fc00000 : bits;
    bits = magnitude == infinity ? 0x7f800000 : bits;
    bits = (code & (2 * sign - 1)) == lone_nan ? 0x7fc00000 : bits;
    bits |= code & sign ? 0x80000000 : 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

typedef struct {
    /* A finite value that is too great becomes the greatest, and not an infinity or NaN. A format
     * that has neither always saturates, and gives its greatest for those too. */
    bool saturates;
    /* It adds `noise` / 2^32 of the last place and truncates, instead of going to the nearest. */
    bool stochastic;
    uint32_t noise;
    int32_t scale; /* the value is first divided by 2^scale, exactly */
} SmallRounding;

/* `?:` without its branch, of which a compiler gives up vectorising after a few. */
static inline uint32_t small_float_pick(bool condition, uint32_t if_so, uint32_t if_not)
{
    return if_not ^ ((if_so ^ if_not) & -(uint32_t)condition);
}

/* With a zeroed `rounding`: to the nearest, ties to even. */
static inline uint32_t small_float_code(SmallFloat format, float value, SmallRounding rounding)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t absolute = bits & 0x7fffffff;

    /* A denormal is normalised by converting its bits, as an integer, to a float. */
    const float whole = (float)(int32_t)absolute;
    uint32_t normal;
    memcpy(&normal, &whole, sizeof normal);
    normal = small_float_pick(absolute < 0x800000, normal - (149U << 23), absolute);
    const uint32_t significand = (normal & 0x7fffff) | 0x800000;
    const int32_t above_least = ((int32_t)normal >> 23) - 128 - rounding.scale + format.bias;
    const int32_t binade = above_least > 0 ? above_least : 0;

    /* Below the normal range the significand loses bits. Only whether any was set still counts. */
    const int32_t lost = binade - above_least < 31 ? binade - above_least : 31;
    const uint32_t kept = significand >> lost;
    const uint32_t dropped = 23U - format.fraction_bits;
    const uint32_t odd_or_sticky = (kept >> dropped & 1) | ((kept << lost) - significand) >> 31;
    const uint32_t push = small_float_pick(rounding.stochastic, rounding.noise >> (32 - dropped),
                                           (1U << (dropped - 1)) - 1 + odd_or_sticky);
    uint32_t magnitude = ((kept + push) >> dropped) + ((uint32_t)binade << format.fraction_bits);

    const uint32_t greatest = small_float_greatest(format);
    const uint32_t beyond = greatest + (format.specials != SPECIALS_NONE);
    const uint32_t limit = small_float_pick(rounding.saturates, greatest, beyond);
    const uint32_t quiet = (uint32_t)(format.specials == SPECIALS_IEEE)
                           << (format.fraction_bits - 1);
    magnitude = small_float_pick(absolute == 0, 0, magnitude < limit ? magnitude : limit);
    magnitude = small_float_pick(absolute >= 0x7f800000, beyond, magnitude);
    magnitude |= small_float_pick(absolute > 0x7f800000, quiet, 0);
    const uint32_t least_signed = format.specials == SPECIALS_FNUZ;
    const uint32_t sign = bits >> 31 << (format.exponent_bits + format.fraction_bits);
    return magnitude | small_float_pick(magnitude >= least_signed, sign, 0);
}
