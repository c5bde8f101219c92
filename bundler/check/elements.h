/* The numbers in a buffer: making them from a seed, and comparing them. */
#pragma once

#include "manifest/check.h"

/* The next draw of SplitMix64, whose state starts as the seed. */
uint64_t splitmix64(uint64_t *state);
/* Writes `count` elements, little-endian, from one draw each. */
void elements_draw(const ElementType *type, uint64_t *state, uint8_t *bytes, size_t count);
/* Writes one element. The type must hold the integer exactly. */
void element_store(const ElementType *type, int32_t value, uint8_t *bytes);
/* Adds each element to the sum of its index. */
void elements_add(const ElementType *type, Bytes bytes, double *sums);

/* Within either tolerance; the relative one is a share of `expected`. NaN agrees only with NaN,
 * and an infinity only with itself. */
bool numbers_agree(long double actual, long double expected, Tolerance tolerance);
/* How far apart two numbers are. Where only one is NaN, infinitely far. */
long double number_distance(long double a, long double b);

/* The length of each axis of a row-major array. */
typedef LIST(uint64_t) Extents;

typedef struct {
    const ElementType *type;
    Tolerance tolerance;
    uint64_t rows;        /* of a column-major matrix, to name its elements; 0 for a vector */
    uint64_t columns;     /* of each, if there are several matrices; else 0 */
    const Extents *shape; /* to name the elements by instead; may be NULL */
} ElementComparison;

/* NULL if all agree. Else it says how many elements differ, and shows the first and the worst. */
const char *elements_difference(Arena *arena, Bytes actual, Bytes expected,
                                ElementComparison comparison);
