/* The types of a launch's scalars, and of the elements in buffers and files. */
#pragma once

#include "base/attributes.h"
#include "base/small_float.h"

typedef enum { ELEMENT_SIGNED, ELEMENT_UNSIGNED, ELEMENT_FLOAT } ElementClass;

typedef struct {
    const char *name;
    ElementClass class;
    unsigned size; /* in bytes */
    /* Of a float: its significand's bits, with the hidden one. A random element is
     * `(draw >> (64 - precision)) * 2^-precision`. */
    unsigned precision;
    const SmallFloat *small; /* of a float of one byte; the others have IEEE 754's layout */
} ElementType;

enum { ELEMENT_TYPE_COUNT = 16 };
extern const ElementType element_types[ELEMENT_TYPE_COUNT];

/* NULL if there is none of that name. */
const ElementType *element_type_named(const char *name);

/* The bits of a number as YAML writes it, rounded once, to the nearest. False if it is none, or is
 * too great for the type, which may not be a small float. */
MUST_CHECK bool element_parse(const ElementType *type, const char *text, uint64_t *bits);
