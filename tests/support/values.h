/* Numbers as instructions take and give them, in the host's own arithmetic and with none of the
 * device's code. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Holds any operand, and any sum or product of two, exactly. */
typedef __int128 Integer;

/* A type as mnemonics write it, such as u24 or f16. */
typedef struct {
    char kind; /* b, u, i or f; B for bf16; 0 if the word is no type */
    unsigned bits;
} Format;

/* Reads the type that `word` starts with. */
Format format_of(const char *word);
/* The last type in a mnemonic, or with `skipped` the one before. */
Format format_in(const char *mnemonic, unsigned skipped);

static inline bool format_is_float(Format format)
{
    return format.kind == 'f' || format.kind == 'B';
}

/* The pattern is the shell's, with its extensions such as `@(a|b)` and `?(a)`. */
bool matches(const char *name, const char *pattern);

uint64_t draw_bits(uint64_t *seed);
/* Often small or at an edge of the format, and never a signalling NaN. */
uint64_t draw_value(uint64_t *seed, Format format);

/* The low bits, extended as the format says. */
Integer integer_of(Integer bits, Format format);
/* `width` bits from the one at `lowest`. */
Integer bits_at(Integer value, unsigned lowest, unsigned width);
/* The nearest value that the format has. */
Integer saturated(Integer value, Format format);

double real_of(uint64_t bits, Format format);
/* To the nearest float, or toward zero and then saturated to an integer, with 0 for NaN. */
uint64_t bits_of_real(double value, Format format);
double rounded_to(double value, Format format);
/* Rounded, and then a zero of its sign if it is denormal. */
double flushed_to(double value, Format format);

/* For floats: any NaN equals any other, and -0 is not 0. */
bool same_value(uint64_t a, uint64_t b, Format format);

/* A quiet NaN loses, and -0 is below 0. */
double real_min(double a, double b);
double real_max(double a, double b);

int count_bits(Integer value, unsigned width);
Integer reversed_bits(Integer value, unsigned width);
/* How many bits come before the first that is `wanted`, from either end. -1 if none is. */
int search_up(Integer value, unsigned width, bool wanted);
int search_down(Integer value, unsigned width, bool wanted);

/* Finds a mnemonic's definition in a run of DEFINE statements, and remembers where it is. Start it
 * with the name alone. */
typedef struct {
    const char *name;
    const char *operands; /* as the definition gives them; NULL until one is found */
    int line;
} Lookup;

bool lookup_is_at(Lookup *lookup, int line, const char *pattern, const char *operands);

/* Returns `value` if the mnemonic of the variable `lookup` matches. The first match counts. */
#define DEFINE(pattern, operands, value)                                                           \
    if (lookup_is_at(lookup, __LINE__, pattern, operands))                                         \
    return (value)
