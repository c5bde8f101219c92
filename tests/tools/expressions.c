/* `expressions SEED COUNT` prints a HIP program with COUNT random functions. It runs each on the
 * device and on the host, and compares them. See tests/data/expressions/harness.hpp. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { INTEGER = 1, HALF = 2, SINGLE = 4, DOUBLE = 8, FLOATS = 16, INTEGERS = 32 };
enum { REAL = HALF | SINGLE | DOUBLE, SCALAR = INTEGER | REAL, ANY = 63 };
enum { INPUTS = 4, STEPS = 48, MOST_VALUES = 128 };

static const struct {
    const char *name;
    int class;
} types[] = {
    {"i8", INTEGER},   {"u8", INTEGER},     {"i16", INTEGER},    {"u16", INTEGER},
    {"i32", INTEGER},  {"u32", INTEGER},    {"i64", INTEGER},    {"u64", INTEGER},
    {"f16", HALF},     {"f32", SINGLE},     {"f64", DOUBLE},     {"f16x2", FLOATS},
    {"f32x2", FLOATS}, {"i16x2", INTEGERS}, {"u16x2", INTEGERS}, {"u8x4", INTEGERS},
};

/* The result has a type T of the class. @ is a value of type T, # one of any integer type, % one of
 * any type, ` one of any floating type, and $ a constant. */
static const struct {
    int class;
    const char *text;
} operations[] = {
    {INTEGER, "wide(@) + wide(@)"},
    {INTEGER, "wide(@) - wide(T(#))"},
    {INTEGER, "wide(@) * wide(@)"},
    {INTEGER, "wide(@) * wide(T(#)) + wide(@)"},
    {INTEGER, "wide(@) * $ + $"},
    {INTEGER, "@ / divisor(@)"},
    {INTEGER, "@ / divisor(T($))"},
    {INTEGER, "@ \\% divisor(@)"},
    {INTEGER, "(@ & @) | ~@"},
    {INTEGER, "@ ^ @ ^ T($)"},
    {INTEGER, "(@ & T($)) | (@ & T($))"},
    {INTEGER, "wide(@) << places(T(), #)"},
    {INTEGER, "(wide(@) << places(T(), $)) + wide(@)"},
    {INTEGER, "@ >> places(T(), #)"},
    {INTEGER, "(@ >> places(T(), $)) & T($)"},
    {INTEGER, "__builtin_rotateleft32(#, #)"},
    {INTEGER, "__builtin_rotateright64(#, #)"},
    {INTEGER, "__builtin_popcountll(#) + __builtin_clz(u32(#) | 1)"},
    {INTEGER, "__builtin_ffsll(#) + __builtin_clzll(u64(#) | 1)"},
    {INTEGER, "__builtin_bswap32(#) ^ __builtin_bitreverse32(#)"},
    {INTEGER, "(i64(i32(#)) * i32(#)) >> 32"},
    /* clang 15 takes these for signed products if it sees that both factors fit 24 signed bits. */
    {INTEGER, "(u64(u32(#) ^ 1 << 30) * u32(#)) >> 32"},
    {INTEGER, "(__uint128_t(u64(#) ^ 1 << 30 ^ 1ul << 62) * u64(#)) >> 64"},
    {INTEGER, "(u32(#) & 0xffffff) * (u32(#) & 0xffffff) + u32(#)"},
    {INTEGER, "least(most(@, T($)), @)"},
    {INTEGER, "most(most(@, @), @)"},
    {INTEGER, "saturating_add(@, @)"},
    {INTEGER, "bits(%) >> 8"},
    {INTEGER, "bits(%) >> 16"},
    {INTEGER, "to_integer<T>(`)"},
    {INTEGER, "(f32(`) < f32(`)) + 2 * !(f64(`) >= f64(`)) + 4 * __builtin_isinf(f64(`))"},
    {REAL | FLOATS, "@ + @"},
    {REAL | FLOATS, "-@ - @"},
    {REAL | FLOATS, "@ * -@"},
    {REAL, "@ * T(0.5)"},
    {REAL, "@ + T(f32(i16($)) / 64)"},
    {REAL, "T(__builtin_fabs(@)) - @"},
    {REAL, "least(@, @)"},
    {REAL, "T(f32(`))"},
    {REAL, "T(i16(#))"},
    {SINGLE | DOUBLE, "T(#)"},
    {SINGLE | DOUBLE, "T(`)"},
    {SINGLE | DOUBLE, "@ / @"},
    {SINGLE, "__builtin_fmaf(@, -@, @)"},
    {SINGLE, "__builtin_fmaf(f16(f32(`)), f16(f32(`)), @)"},
    {SINGLE, "__builtin_fminf(__builtin_fmaxf(@, @), @) + 0.0f"},
    {SINGLE, "__builtin_floorf(@) - __builtin_ceilf(@)"},
    {SINGLE, "__builtin_rintf(@) - __builtin_truncf(@)"},
    {SINGLE, "__builtin_copysignf(@, from_bits<T>(bits(@)))"},
    {SINGLE, "ldexpf(@, i8(#))"},
    {SINGLE, "fmodf(@, @)"},
    {SINGLE, "sqrtf(@)"},
    {DOUBLE, "sqrt(@)"},
    {DOUBLE, "__builtin_fma(@, @, -@)"},
    {DOUBLE, "__builtin_fmax(__builtin_fmin(@, @), @) + 0.0"},
    {DOUBLE, "__builtin_floor(@) - __builtin_ceil(@)"},
    {DOUBLE, "__builtin_rint(@) - __builtin_trunc(@)"},
    {DOUBLE, "ldexp(@, i16(#) / 16)"},
    {FLOATS | INTEGERS, "@.yx.S"},
    {FLOATS, "@.xx * @.yx"},
    {INTEGERS, "@ + @"},
    {INTEGERS, "@ * @ - @"},
    {INTEGERS, "@ >> (@ & 7)"},
    {INTEGERS, "__builtin_elementwise_max(@, @)"},
    {SCALAR, "@ < @ ? @ : @"},
    {SCALAR, "@ == @ || # > 100 ? @ : T(1)"},
    {ANY, "from_bits<T>(bits(%))"},
    {ANY, "looked_up(@, @, @, #, #)"},
    {ANY, "chosen(#, @, @)"},
};

typedef struct {
    uint64_t state;
    size_t type_of[MOST_VALUES];
    size_t count;
} Generator;

static uint64_t draw(Generator *generator, uint64_t bound)
{
    generator->state = generator->state * 6364136223846793005U + 1442695040888963407U;
    return (generator->state >> 32) % bound;
}

/* A value of the class or, with class 0, of that very type. Recent ones are preferred, so that
 * chains form which the compiler can fuse. */
static size_t pick(Generator *generator, int class, size_t type)
{
    for (size_t i = generator->count - 1;; i = (i + generator->count - 1) % generator->count) {
        const size_t has = generator->type_of[i];
        if ((class ? types[has].class & class : has == type) && draw(generator, 2))
            return i;
    }
}

static void print_expression(Generator *generator, size_t type)
{
    static const char marks[] = "@#%`";
    static const int classes[] = {0, INTEGER, ANY, REAL};
    size_t operation = 0;
    do
        operation = draw(generator, COUNT_OF(operations));
    while (!(operations[operation].class & types[type].class));

    printf("%s(", types[type].name);
    for (const char *at = operations[operation].text; *at; at++) {
        const char *mark = strchr(marks, *at);
        if (mark)
            printf("v%zu", pick(generator, classes[mark - marks], type));
        else if (*at == '$')
            printf("%luu", draw(generator, 1UL << (1 + draw(generator, 32))));
        else if (*at == 'T')
            printf("%s", types[type].name);
        else if (*at == 'S')
            printf("%s", strstr(types[type].name, "x4") ? "xyyx" : "xy");
        else
            putchar(*at == '\\' ? *++at : *at);
    }
    puts(");");
}

/* A new value, which may then change under a divergent branch or loop. */
static void print_step(Generator *generator)
{
    const size_t value = generator->count;
    const size_t type = draw(generator, 3) ? generator->type_of[value - 1 - draw(generator, 4)]
                                           : draw(generator, COUNT_OF(types));
    printf("    auto v%zu = ", value);
    print_expression(generator, type);
    generator->type_of[generator->count++] = type;

    const uint64_t flow = draw(generator, 12);
    if (flow >= 2)
        return;
    printf(flow ? "    if (v%zu & 4)" : "    for (int i = v%zu & 3; i > 0; i--)",
           pick(generator, INTEGER, 0));
    printf("\n        v%zu = ", value);
    print_expression(generator, type);
}

/* Only some values are stored, or nothing could be fused. Returns how many. */
static size_t print_function(Generator *generator, unsigned long number)
{
    printf("BOTH void function%lu(const u64 *in, u64 *out)\n{\n", number);
    for (generator->count = 0; generator->count < COUNT_OF(types); generator->count++) {
        const size_t type = generator->type_of[generator->count] = generator->count;
        printf("    auto v%zu = from_bits<%s>(in[%lu]);\n", type, types[type].name,
               draw(generator, INPUTS));
    }
    size_t outputs = 0;
    for (int step = 1; step <= STEPS; step++) {
        print_step(generator);
        if (step == STEPS || draw(generator, 2))
            printf("    out[%zu] = bits(v%zu);\n", outputs++, generator->count - 1);
    }
    puts("}\n");
    return outputs;
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    Generator generator = {.state = strtoull(arguments[1], NULL, 10)};
    const unsigned long functions = strtoul(arguments[2], NULL, 10);

    puts("#include \"harness.hpp\"\n");
    for (unsigned long i = 0; i < functions; i++)
        printf("constexpr int outputs%lu = %zu;\n\n", i, print_function(&generator, i));
    puts("int main()\n{\n    int failures = 0;");
    for (unsigned long i = 0; i < functions; i++)
        printf("    failures += compare<function%lu, outputs%lu>(\"function%lu\", %lu);\n", i, i, i,
               draw(&generator, 1UL << 31));
    printf("    std::printf(\"%%d of %lu agree\\n\", %lu - failures);\n", functions, functions);
    puts("    return failures > 0;\n}");
    return 0;
}
