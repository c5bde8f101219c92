#include "support/unit.h"

#include "base/text.h"
#include "support/narrow.h"

#include <float.h>
#include <math.h>

static const Narrow formats[] = {
    {"fp8", 8, 3, 8, 240, .is_fnuz = true},
    {"bf8", 8, 2, 16, 57344, .is_fnuz = true},
    {"fp8", 8, 3, 7, 448},
    {"bf8", 8, 2, 15, 57344, true},
    {"fp6", 6, 3, 1, 7.5},
    {"bf6", 6, 2, 3, 28},
    {"fp4", 4, 1, 1, 6},
    {"f16", 16, 10, 15, 65504, true},
    {"bf16", 16, 7, 127, 0x1.fep127, true},
    {"f32", 32, 23, 127, FLT_MAX, true},
    {"xf32", 32, 23, 127, FLT_MAX, true},
    {"f64", 64, 52, 1023, DBL_MAX, true},
    {"iu4", 4},
    {"iu8", 8},
    {"i8", 8},
    {"i32", 32},
};

const Narrow *narrow_named(const char *word, const char *target)
{
    for (const Narrow *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (string_starts_with(word, format->name) &&
            (!format->is_fnuz || string_equal(target, "gfx942")))
            return format;
    }
    fail_msg("%s is no format", word);
    return formats;
}

double narrow_magnitude(const Narrow *format, uint64_t code)
{
    const uint64_t one = UINT64_C(1) << format->fraction_bits;
    const int exponent = (int)(code >> format->fraction_bits);
    return ldexp((double)(exponent ? one + code % one : code),
                 (exponent ? exponent : 1) - format->bias - format->fraction_bits);
}

double narrow_value(const Narrow *format, uint64_t code)
{
    const uint64_t sign = UINT64_C(1) << (format->bits - 1);
    double value = narrow_magnitude(format, code & (sign - 1));
    if (format->is_fnuz && code == sign)
        return NAN;
    if (value > format->greatest)
        value = format->has_infinity &&
                        narrow_magnitude(format, (code & (sign - 1)) - 1) == format->greatest
                    ? INFINITY
                    : NAN;
    return copysign(value, code & sign ? -1 : 1);
}

uint64_t narrow_below(const Narrow *format, double magnitude)
{
    const int least = 1 - format->bias;
    const int exponent = magnitude < ldexp(1, least) ? least : ilogb(magnitude);
    return ((uint64_t)(exponent - least) << format->fraction_bits) +
           (uint64_t)ldexp(magnitude, format->fraction_bits - exponent);
}

uint64_t narrow_code(const Narrow *format, double value)
{
    if (format->fraction_bits == 0)
        return (uint64_t)(int64_t)value & ((UINT64_C(1) << format->bits) - 1);
    return (uint64_t)(value < 0) << (format->bits - 1) | narrow_below(format, fabs(value));
}

uint64_t item_get(const Row *rows, unsigned lane, unsigned item, unsigned bits)
{
    const Row *row = &rows[item * bits / 32];
    const uint64_t pair = row[0].lane[lane] | (uint64_t)row[1].lane[lane] << 32;
    return pair >> item * bits % 32 & UINT64_MAX >> (64 - bits);
}

void item_put(Row *rows, unsigned lane, unsigned item, unsigned bits, uint64_t value)
{
    Row *row = &rows[item * bits / 32];
    const uint64_t change = (item_get(rows, lane, item, bits) ^ value) << item * bits % 32;
    row[0].lane[lane] ^= (uint32_t)change;
    row[1].lane[lane] ^= (uint32_t)(change >> 32);
}
