#include "support/values.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Format format_of(const char *word)
{
    if (strncmp(word, "bf16", 4) == 0)
        return (Format){'B', 16};
    if (!*word || !strchr("buif", *word) || !isdigit((unsigned char)word[1]))
        return (Format){0};
    return (Format){*word, (unsigned)strtoul(word + 1, NULL, 10)};
}

Format format_in(const char *mnemonic, unsigned skipped)
{
    for (const char *at = strchr(mnemonic, '\0'); at > mnemonic; at--) {
        if (at[-1] == '_' && format_of(at).kind && skipped-- == 0)
            return format_of(at);
    }
    return (Format){0};
}

bool matches(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

uint64_t draw_bits(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005 + 1442695040888963407;
    return (*seed ^ *seed >> 29) * 0xbf58476d1ce4e5b9 ^ *seed >> 32;
}

static int fraction_bits(Format format)
{
    if (format.bits == 16)
        return format.kind == 'B' ? 7 : 10;
    return format.bits == 32 ? 23 : 52;
}

static uint64_t draw_float(uint64_t *seed, Format format)
{
    static const double edges[] = {0,       0.5,    1,      1.5,      2.5, 255,
                                   32767.5, 0x1p31, 0x1p32, INFINITY, NAN};
    const uint64_t choice = draw_bits(seed);
    const uint64_t bits = (uint64_t)bits_at(draw_bits(seed), 0, format.bits);
    const double sign = choice & 8 ? -1 : 1;
    switch (choice % 8) {
    case 0:
    case 1:
        return bits_of_real(sign * edges[bits % (sizeof edges / sizeof *edges)], format);
    case 2: /* a denormal */
        return (uint64_t)bits_at(bits, 0, fraction_bits(format)) | bits_of_real(sign * 0, format);
    case 3:
    case 4:
        return isnan(real_of(bits, format)) ? bits_of_real(NAN, format) : bits;
    default:
        return bits_of_real(sign * ldexp((double)(draw_bits(seed) >> 11), (int)(bits % 10) - 55),
                            format);
    }
}

uint64_t draw_value(uint64_t *seed, Format format)
{
    if (format_is_float(format))
        return draw_float(seed, format);
    const uint64_t choice = draw_bits(seed);
    const uint64_t bits = draw_bits(seed);
    const uint64_t top = UINT64_C(1) << (format.bits - 1);
    const uint64_t options[] = {bits % 3 - 1,
                                top + bits % 3 - 1,
                                bits % 140 - 70,
                                bits % 16,
                                bits >> choice / 8 % 64,
                                bits << choice / 8 % 64,
                                bits,
                                bits};
    return options[choice % 8];
}

Integer bits_at(Integer value, unsigned lowest, unsigned width)
{
    return value >> lowest & (((Integer)1 << width) - 1);
}

Integer integer_of(Integer bits, Format format)
{
    const bool negative = format.kind == 'i' && bits_at(bits, format.bits - 1, 1);
    return bits_at(bits, 0, format.bits) - ((Integer)negative << format.bits);
}

Integer saturated(Integer value, Format format)
{
    const Integer end = (Integer)1 << (format.bits - (format.kind == 'i'));
    const Integer least = format.kind == 'i' ? -end : 0;
    return value < least ? least : value >= end ? end - 1 : value;
}

typedef union {
    uint64_t bits;
    double f64;
    float f32;
    _Float16 f16;
} Register;

double real_of(uint64_t bits, Format format)
{
    const Register held = {format.kind == 'B' ? bits << 16 : bits};
    if (!format_is_float(format))
        return (double)integer_of(bits, format);
    if (format.kind == 'B' || format.bits == 32)
        return held.f32;
    return format.bits == 16 ? (double)held.f16 : held.f64;
}

/* bf16 has eight significant bits, and the exponents of f32. */
static float nearest_bf16(double value)
{
    if (value == 0 || !isfinite(value))
        return (float)value;
    const int last_place = (ilogb(value) < -126 ? -126 : ilogb(value)) - 7;
    return (float)ldexp(nearbyint(ldexp(value, -last_place)), last_place);
}

uint64_t bits_of_real(double value, Format format)
{
    Register held = {0};
    if (!format_is_float(format)) {
        const Integer whole = isnan(value) ? 0 : (Integer)fmin(fmax(value, -0x1p70), 0x1p70);
        return (uint64_t)bits_at(saturated(whole, format), 0, format.bits);
    }
    if (format.kind == 'B')
        held.f32 = nearest_bf16(value);
    else if (format.bits == 16)
        held.f16 = (_Float16)value;
    else if (format.bits == 32)
        held.f32 = (float)value;
    else
        held.f64 = value;
    return (uint64_t)bits_at(held.bits, format.kind == 'B' ? 16 : 0, format.bits);
}

double rounded_to(double value, Format format)
{
    return real_of(bits_of_real(value, format), format);
}

double flushed_to(double value, Format format)
{
    const double rounded = rounded_to(value, format);
    const double least_normal = real_of(UINT64_C(1) << fraction_bits(format), format);
    return fabs(rounded) < least_normal ? copysign(0, rounded) : rounded;
}

bool same_value(uint64_t a, uint64_t b, Format format)
{
    return bits_at(a ^ b, 0, format.bits) == 0 ||
           (isnan(real_of(a, format)) && isnan(real_of(b, format)));
}

double real_min(double a, double b)
{
    return a == b && signbit(a) ? a : a == b ? b : fmin(a, b);
}

double real_max(double a, double b)
{
    return a == b && signbit(a) ? b : a == b ? a : fmax(a, b);
}

int count_bits(Integer value, unsigned width)
{
    int count = 0;
    for (unsigned i = 0; i < width; i++)
        count += (int)bits_at(value, i, 1);
    return count;
}

Integer reversed_bits(Integer value, unsigned width)
{
    Integer result = 0;
    for (unsigned i = 0; i < width; i++)
        result = 2 * result + bits_at(value, i, 1);
    return result;
}

int search_up(Integer value, unsigned width, bool wanted)
{
    for (unsigned i = 0; i < width; i++) {
        if (bits_at(value, i, 1) == wanted)
            return (int)i;
    }
    return -1;
}

int search_down(Integer value, unsigned width, bool wanted)
{
    return search_up(reversed_bits(value, width), width, wanted);
}

bool lookup_is_at(Lookup *lookup, int line, const char *pattern, const char *operands)
{
    if (!lookup->operands && matches(lookup->name, pattern))
        *lookup = (Lookup){lookup->name, operands, line};
    return lookup->line == line;
}
