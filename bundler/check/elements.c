#include "check/elements.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

uint64_t splitmix64(uint64_t *state)
{
    uint64_t mixed = *state += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
}

/* IEEE 754's layout, which a type's size and precision determine. */
typedef struct {
    unsigned fraction_bits;
    unsigned exponent_bits;
    int bias;
} FloatLayout;

static FloatLayout layout_of(const ElementType *type)
{
    const unsigned exponent_bits = 8 * type->size - type->precision;
    return (FloatLayout){type->precision - 1, exponent_bits, (1 << (exponent_bits - 1)) - 1};
}

static uint64_t low_bits(uint64_t value, unsigned count)
{
    return value & ((UINT64_C(1) << count) - 1);
}

/* The bits of `numerator` * 2^scale, which must be exact and normal. */
static uint64_t float_of(const ElementType *type, uint64_t numerator, int scale)
{
    if (numerator == 0)
        return 0;
    if (type->small)
        return small_float_code(*type->small, ldexpf((float)numerator, scale), (SmallRounding){0});
    const FloatLayout layout = layout_of(type);
    const int zeros = __builtin_clzll(numerator);
    const int exponent = 63 - zeros + scale + layout.bias;
    return (uint64_t)exponent << layout.fraction_bits |
           numerator << zeros << 1 >> (64 - layout.fraction_bits);
}

static void store_bits(const ElementType *type, uint64_t bits, uint8_t *bytes)
{
    for (unsigned i = 0; i < type->size; i++)
        bytes[i] = (uint8_t)(bits >> (8 * i));
}

void elements_draw(const ElementType *type, uint64_t *state, uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = splitmix64(state);
        if (type->class == ELEMENT_FLOAT)
            bits = float_of(type, bits >> (64 - type->precision), -(int)type->precision);
        store_bits(type, bits, bytes + i * type->size);
    }
}

void element_store(const ElementType *type, int32_t value, uint8_t *bytes)
{
    /* A large `gemm` stores millions of these before its kernel can start. */
    if (type->class == ELEMENT_FLOAT && type->size == sizeof(float)) {
        memcpy(bytes, &(float){(float)value}, sizeof(float));
        return;
    }
    const uint64_t sign = (uint64_t)(value < 0) << (8 * type->size - 1);
    store_bits(type,
               type->class == ELEMENT_FLOAT ? sign | float_of(type, (uint64_t)llabs(value), 0)
                                            : (uint64_t)value,
               bytes);
}

static long double float_value(const ElementType *type, uint64_t bits)
{
    if (type->small)
        return small_float_value(*type->small, (uint32_t)bits);
    const FloatLayout layout = layout_of(type);
    const uint64_t fraction = low_bits(bits, layout.fraction_bits);
    const int exponent = (int)low_bits(bits >> layout.fraction_bits, layout.exponent_bits);
    const long double sign = bits >> (8 * type->size - 1) ? -1 : 1;
    if (exponent == 2 * layout.bias + 1)
        return fraction ? NAN : sign * INFINITY;
    const uint64_t hidden = (uint64_t)(exponent > 0) << layout.fraction_bits;
    const int scale = (exponent > 0 ? exponent : 1) - layout.bias - (int)layout.fraction_bits;
    return sign * ldexp((double)(hidden | fraction), scale);
}

/* A long double holds every 64-bit integer exactly. */
static long double element_at(const ElementType *type, Bytes bytes, uint64_t index)
{
    uint64_t bits = 0;
    for (unsigned j = 0; j < type->size; j++)
        bits |= (uint64_t)bytes.data[index * type->size + j] << (8 * j);
    if (type->class == ELEMENT_FLOAT)
        return float_value(type, bits);
    if (type->class == ELEMENT_SIGNED && bytes.data[(index + 1) * type->size - 1] >> 7)
        return (long double)bits - ldexpl(1, 8 * (int)type->size);
    return (long double)bits;
}

void elements_add(const ElementType *type, Bytes bytes, double *sums)
{
    const bool is_f32 = type->class == ELEMENT_FLOAT && type->size == sizeof(float);
    for (uint64_t i = 0; i < bytes.size / type->size; i++) {
        float single = 0;
        if (is_f32)
            memcpy(&single, bytes.data + i * sizeof single, sizeof single);
        sums[i] += is_f32 ? single : (double)element_at(type, bytes, i);
    }
}

long double number_distance(long double a, long double b)
{
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b) ? 0 : INFINITY;
    return a == b ? 0 : fabsl(a - b);
}

bool numbers_agree(long double actual, long double expected, Tolerance tolerance)
{
    const long double distance = number_distance(actual, expected);
    return distance == 0 ||
           (isfinite(distance) &&
            (distance <= tolerance.absolute || distance <= tolerance.relative * fabsl(expected)));
}

/* With the digits that tell it from its neighbours. */
static const char *number_text(Arena *arena, const ElementType *type, long double value)
{
    if (type->class != ELEMENT_FLOAT)
        return arena_printf(arena, "%.0Lf", value);
    /* A small float is shown whole: 448, and not 4.5e+02. */
    const int digits = type->small ? 5 : (int)ceil(type->precision * log10(2)) + 1;
    return isnan(value) ? "nan" : arena_printf(arena, "%.*Lg", digits, value);
}

static const char *index_text(Arena *arena, Extents shape, uint64_t index)
{
    const char *text = "]";
    for (size_t axis = shape.count; axis-- > 0; index /= shape.items[axis])
        text = arena_printf(arena, "%s%" PRIu64 "%s", axis > 0 ? ", " : "",
                            index % shape.items[axis], text);
    return arena_printf(arena, "element [%s", text);
}

static const char *place_text(Arena *arena, ElementComparison comparison, uint64_t index)
{
    if (comparison.shape)
        return index_text(arena, *comparison.shape, index);
    if (comparison.rows == 0)
        return arena_printf(arena, "element %" PRIu64, index);
    const uint64_t row = index % comparison.rows;
    const uint64_t column = index / comparison.rows;
    if (comparison.columns == 0)
        return arena_printf(arena, "row %" PRIu64 ", column %" PRIu64, row, column);
    return arena_printf(arena, "matrix %" PRIu64 ", row %" PRIu64 ", column %" PRIu64,
                        column / comparison.columns, row, column % comparison.columns);
}

static const char *element_text(Arena *arena, Bytes actual, Bytes expected,
                                ElementComparison comparison, uint64_t index)
{
    const ElementType *const type = comparison.type;
    const char *const place = place_text(arena, comparison, index);
    return arena_printf(arena, "%s is %s, expected %s", place,
                        number_text(arena, type, element_at(type, actual, index)),
                        number_text(arena, type, element_at(type, expected, index)));
}

const char *elements_difference(Arena *arena, Bytes actual, Bytes expected,
                                ElementComparison comparison)
{
    const ElementType *const type = comparison.type;
    if (actual.size != expected.size)
        return arena_printf(arena, "it has %" PRIu64 " bytes, and %" PRIu64 " are expected",
                            actual.size, expected.size);
    if (actual.size % type->size != 0)
        return arena_printf(arena, "its %" PRIu64 " bytes are no whole number of %s elements",
                            actual.size, type->name);
    if (bytes_equal(actual, expected))
        return NULL;

    const uint64_t count = actual.size / type->size;
    uint64_t differing = 0;
    uint64_t first = 0;
    uint64_t worst = 0;
    long double worst_distance = 0;
    for (uint64_t i = 0; i < count; i++) {
        const long double found = element_at(type, actual, i);
        const long double wanted = element_at(type, expected, i);
        if (numbers_agree(found, wanted, comparison.tolerance))
            continue;
        if (differing++ == 0)
            first = i;
        if (number_distance(found, wanted) > worst_distance) {
            worst = i;
            worst_distance = number_distance(found, wanted);
        }
    }
    if (differing == 0)
        return NULL;
    return arena_printf(arena,
                        "%" PRIu64 " of %" PRIu64 " %s elements differ%s\nfirst: %s\nworst: %s",
                        differing, count, type->name, differing == 1 ? "s" : "",
                        element_text(arena, actual, expected, comparison, first),
                        element_text(arena, actual, expected, comparison, worst));
}
