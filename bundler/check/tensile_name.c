#include "check/tensile_name.h"

#include "base/text.h"
#include "check/gemm_problem.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LAYOUT_LENGTH = sizeof "Cijk_Ailk_Bljk_" - 1, WORK_ITEMS_LIMIT = 1024 };

bool tensile_name_has_layout(const char *name, const GemmCheck *gemm)
{
    return string_starts_with(name, gemm->transpose[0] == 'T' ? "Cijk_Alik_" : "Cijk_Ailk_") &&
           string_starts_with(name + strlen("Cijk_Ailk_"),
                              gemm->transpose[1] == 'T' ? "Bjlk_" : "Bljk_");
}

/* The parts of a parameter's value: "64", "4" and "1" for WG in "WG64_4_1_WGM8". There are none if
 * the name leaves it out, as it does where all of a library's kernels agree. */
static Strings values_of(Arena *arena, const char *name, const char *parameter)
{
    const size_t length = strlen(parameter);
    for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_')) {
        if (!string_starts_with(at + 1, parameter) || !isdigit((uint8_t)at[1 + length]))
            continue;
        const char *const start = at + 1 + length;
        const char *end = start;
        while (isdigit((uint8_t)*end) || ((*end == '_' || *end == 'x') && isdigit((uint8_t)end[1])))
            end++;
        /* A token such as "1LDSB0" starts with a digit, and is no part of the value before it. */
        Strings parts = strings_split(arena, arena_copy(arena, start, (size_t)(end - start)), "_x");
        if (*end && *end != '_')
            parts.count--;
        if (parts.count > 0)
            return parts;
    }
    return (Strings){0};
}

/* 0 if there is no such part, or it is absurd. */
static uint32_t number_at(Strings values, size_t index)
{
    uint64_t number = 0;
    const bool sound = index < values.count && string_to_u64(values.items[index], &number);
    return sound && number <= UINT16_MAX ? (uint32_t)number : 0;
}

static uint32_t number_of(Arena *arena, const char *name, const char *parameter)
{
    return number_at(values_of(arena, name, parameter), 0);
}

static const char *other_kind(Arena *arena, const char *name, Tiling *tiling)
{
    static const struct {
        const char *parameter;
        uint32_t most;
        const char *meaning;
    } limits[] = {
        {"GSU", 1, "splits its sums over several launches"},
        {"SK", 0, "is a StreamK kernel"},
        {"AAV", 0, "takes one value of alpha only"},
        {"ABV", 0, "takes one value of beta only"},
        {"ACED", 0, "needs C and D to be one matrix"},
    };
    if (!string_starts_with(name + LAYOUT_LENGTH, "SB_MT"))
        return "is no plain f32 GEMM, whose name has _SB_MT";
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const uint32_t value = number_of(arena, name, limits[i].parameter);
        if (value > limits[i].most)
            return arena_printf(arena, "%s (%s%u)", limits[i].meaning, limits[i].parameter, value);
    }

    const Strings tile = values_of(arena, name, "MT");
    const Strings group = values_of(arena, name, "WG");
    const uint64_t items =
        (uint64_t)number_at(group, 0) * number_at(group, 1) * number_at(group, 2);
    *tiling = (Tiling){.tile = {number_at(tile, 0), number_at(tile, 1)},
                       .work_items = items <= WORK_ITEMS_LIMIT ? (uint32_t)items : 0,
                       .mapping = number_of(arena, name, "WGM")};
    if (tiling->tile[0] == 0 || tiling->tile[1] == 0)
        return "does not give its tile (MT) in its name";
    if (tiling->work_items == 0)
        return "does not give its workgroup (WG) in its name";
    return tiling->mapping == 0 ? "does not give its workgroup mapping (WGM) in its name" : NULL;
}

/* A size or a stride, which a kernel may assert something about. */
typedef struct {
    const char *name;
    uint64_t value;
} Quantity;

typedef enum { MULTIPLE, EQUAL, ABOVE, BELOW, AT_LEAST } Relation;

static const char *breach(Arena *arena, Quantity quantity, Relation relation, uint64_t bound,
                          const char *token)
{
    static const char *const words[] = {[MULTIPLE] = "a multiple of",
                                        [EQUAL] = "equal to",
                                        [ABOVE] = "above",
                                        [BELOW] = "below",
                                        [AT_LEAST] = "at least"};
    const bool holds[] = {[MULTIPLE] = bound == 0 || quantity.value % bound == 0,
                          [EQUAL] = quantity.value == bound,
                          [ABOVE] = (quantity.value > bound),
                          [BELOW] = (quantity.value < bound),
                          [AT_LEAST] = quantity.value >= bound};
    return holds[relation] ? NULL
                           : arena_printf(arena, "needs %s to be %s %" PRIu64 " (%s)",
                                          quantity.name, words[relation], bound, token);
}

static const char *breach_of_number(Arena *arena, const char *name, const char *parameter,
                                    Relation relation, Quantity quantity)
{
    const uint32_t bound = number_of(arena, name, parameter);
    return breach(arena, quantity, relation, bound, arena_printf(arena, "%s%u", parameter, bound));
}

/* Each part of such a parameter is one digit that picks a quantity, and then the bound. */
static const char *breach_of_list(Arena *arena, const char *name, const char *parameter,
                                  Relation relation, const Quantity *quantities, size_t count)
{
    const Strings parts = values_of(arena, name, parameter);
    const char *why = NULL;
    for (size_t i = 0; !why && i < parts.count; i++) {
        const size_t index = (size_t)(parts.items[i][0] - '0');
        uint64_t bound = 0;
        if (index < count && string_to_u64(parts.items[i] + 1, &bound))
            why = breach(arena, quantities[index], relation, bound,
                         arena_printf(arena, "%s%s", parameter, parts.items[i]));
    }
    return why;
}

static const char *other_strides(Arena *arena, const char *name, const GemmCheck *gemm)
{
    static const char *const parameters[MATRIX_COUNT] = {"ASAE", "ASBE", "ASCE", "ASDE"};
    const char *why = NULL;
    for (Matrix matrix = MATRIX_A; !why && matrix < MATRIX_COUNT; matrix++) {
        const Shape shape = gemm_shape(gemm, matrix);
        const Quantity strides[] = {{"the stride of its elements", 1},
                                    {"a leading dimension", shape.rows},
                                    {"a matrix's size", shape_elements(shape)}};
        why = breach_of_list(arena, name, parameters[matrix], EQUAL, strides, COUNT_OF(strides));
    }
    return why;
}

static const char *other_sizes(Arena *arena, const char *name, const GemmCheck *gemm)
{
    enum { M, N, BATCH, K };
    const Quantity sizes[] = {[M] = {"m", gemm->m},
                              [N] = {"n", gemm->n},
                              [BATCH] = {"the batch", 1},
                              [K] = {"k", gemm->k}};
    const char *const breaches[] = {
        breach_of_number(arena, name, "AF0EM", MULTIPLE, sizes[M]),
        breach_of_number(arena, name, "AF1EM", MULTIPLE, sizes[N]),
        breach_of_number(arena, name, "ASEM", MULTIPLE, sizes[K]),
        breach_of_list(arena, name, "ASM", MULTIPLE, sizes, COUNT_OF(sizes)),
        breach_of_list(arena, name, "ASE", EQUAL, sizes, COUNT_OF(sizes)),
        breach_of_list(arena, name, "ASGT", ABOVE, sizes, COUNT_OF(sizes)),
        breach_of_list(arena, name, "ASLT", BELOW, sizes, COUNT_OF(sizes)),
        /* At an edge a kernel moves its vector loads back inside, so one vector must fit. */
        gemm->transpose[0] == 'N' ? breach_of_number(arena, name, "GRVW", AT_LEAST, sizes[M])
                                  : NULL,
        gemm->transpose[1] == 'T' ? breach_of_number(arena, name, "GRVW", AT_LEAST, sizes[N])
                                  : NULL,
        other_strides(arena, name, gemm),
    };
    for (size_t i = 0; i < COUNT_OF(breaches); i++)
        if (breaches[i])
            return breaches[i];
    return NULL;
}

TensileFit tensile_name_fit(Arena *arena, const char *name, const GemmCheck *gemm, Tiling *tiling,
                            const char **why)
{
    if (name[LAYOUT_LENGTH] != 'S') {
        *why = "is of another type than f32";
        return TENSILE_OTHER_TYPE;
    }
    *why = other_kind(arena, name, tiling);
    if (*why)
        return TENSILE_OTHER_KIND;
    *why = other_sizes(arena, name, gemm);
    return *why ? TENSILE_OTHER_SIZES : TENSILE_FITS;
}
