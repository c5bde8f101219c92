#include "manifest/element_type.h"

#include "base/text.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

const ElementType element_types[ELEMENT_TYPE_COUNT] = {
    {"u8", ELEMENT_UNSIGNED, 1},
    {"i8", ELEMENT_SIGNED, 1},
    {"u16", ELEMENT_UNSIGNED, 2},
    {"i16", ELEMENT_SIGNED, 2},
    {"u32", ELEMENT_UNSIGNED, 4},
    {"i32", ELEMENT_SIGNED, 4},
    {"u64", ELEMENT_UNSIGNED, 8},
    {"i64", ELEMENT_SIGNED, 8},
    {"f16", ELEMENT_FLOAT, 2, 11},
    {"bf16", ELEMENT_FLOAT, 2, 8},
    {"f32", ELEMENT_FLOAT, 4, 24},
    {"f64", ELEMENT_FLOAT, 8, 53},
    {"e4m3", ELEMENT_FLOAT, 1, 4, &small_e4m3},
    {"e5m2", ELEMENT_FLOAT, 1, 3, &small_e5m2},
    {"e4m3fnuz", ELEMENT_FLOAT, 1, 4, &small_e4m3fnuz},
    {"e5m2fnuz", ELEMENT_FLOAT, 1, 3, &small_e5m2fnuz},
};

const ElementType *element_type_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(element_types); i++)
        if (string_equal(element_types[i].name, name))
            return &element_types[i];
    return NULL;
}

static bool parse_integer(const char *text, const ElementType *type, uint64_t *bits)
{
    const bool negative = text[0] == '-';
    uint64_t magnitude = 0;
    if (!string_to_u64(text + (negative || text[0] == '+'), &magnitude))
        return false;
    *bits = negative ? -magnitude : magnitude;

    const uint64_t all_ones = UINT64_MAX >> (64 - 8 * type->size);
    if (type->class == ELEMENT_UNSIGNED)
        return !negative && magnitude <= all_ones;
    return magnitude <= all_ones / 2 + negative;
}

/* Of the two doubles around the number, the odd one. A second rounding to fewer bits then gives
 * what a single one would have. */
static double parse_rounding_to_odd(const char *text)
{
    fesetround(FE_DOWNWARD);
    const double below = strtod(text, NULL);
    fesetround(FE_UPWARD);
    const double above = strtod(text, NULL);
    fesetround(FE_TONEAREST);
    uint64_t bits = 0;
    memcpy(&bits, &below, sizeof bits);
    return bits % 2 == 1 ? below : above;
}

/* False if a finite value becomes infinite. */
static bool round_to_16_bits(const ElementType *type, double value, uint64_t *bits)
{
    const int fraction_bits = (int)type->precision - 1;
    const int least_exponent = 2 - (1 << (14 - fraction_bits));
    const unsigned infinity = 0x7FFFU >> fraction_bits << fraction_bits;
    unsigned magnitude = isnan(value) ? infinity | 1U << (fraction_bits - 1) : infinity;
    if (isfinite(value)) {
        const int exponent = MAX(ilogb(value), least_exponent);
        magnitude = ((unsigned)(exponent - least_exponent) << fraction_bits) +
                    (unsigned)rint(ldexp(fabs(value), fraction_bits - exponent));
    }
    *bits = (signbit(value) ? 0x8000 : 0) | magnitude;
    return !isfinite(value) || magnitude < infinity;
}

static bool parse_float(const char *text, const ElementType *type, uint64_t *bits)
{
    static const char *const yaml_spellings[][2] = {
        {".inf", "inf"}, {"+.inf", "inf"}, {"-.inf", "-inf"}, {".nan", "nan"}};
    for (size_t i = 0; i < COUNT_OF(yaml_spellings); i++) {
        if (strcasecmp(text, yaml_spellings[i][0]) == 0)
            text = yaml_spellings[i][1];
    }

    char *end = NULL;
    errno = 0;
    const double wide = strtod(text, &end);
    if (end == text || *end || (isinf(wide) && errno == ERANGE))
        return false;
    if (type->size == sizeof(double)) {
        memcpy(bits, &wide, sizeof wide);
        return true;
    }
    if (type->size == sizeof(float)) {
        const float single = strtof(text, NULL);
        memcpy(bits, &single, sizeof single);
        return !isinf(single) || isinf(wide);
    }
    return round_to_16_bits(type, parse_rounding_to_odd(text), bits);
}

bool element_parse(const ElementType *type, const char *text, uint64_t *bits)
{
    *bits = 0;
    return type->class == ELEMENT_FLOAT ? parse_float(text, type, bits)
                                        : parse_integer(text, type, bits);
}
