#include "check/gemm/assertions.h"

#include "base/text.h"
#include "check/gemm/parameter.h"
#include "check/gemm/problem.h"

#include <inttypes.h>
#include <string.h>

static const char *const stride_parameters[] = {"ASAE", "ASBE", "ASCE", "ASDE"};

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
    const uint32_t bound = parameter_number(arena, name, parameter);
    return breach(arena, quantity, relation, bound, arena_printf(arena, "%s%u", parameter, bound));
}

/* Each part of such a parameter is one digit that picks a quantity, and then the bound. */
static const char *breach_of_list(Arena *arena, const char *name, const char *parameter,
                                  Relation relation, const Quantity *quantities, size_t count)
{
    const Strings parts = parameter_values(arena, name, parameter);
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

bool assertions_fix_strides(Arena *arena, const char *name)
{
    for (Tensor tensor = TENSOR_A; tensor <= TENSOR_D; tensor++) {
        const Strings parts = parameter_values(arena, name, stride_parameters[tensor]);
        for (size_t i = 0; i < parts.count; i++)
            if (parts.items[i][0] != '0')
                return true;
    }
    return false;
}

static const char *breach_of_strides(Arena *arena, const GemmKernel *kernel, const GemmCheck *gemm)
{
    const char *why = NULL;
    for (Tensor tensor = TENSOR_A; !why && tensor <= TENSOR_D; tensor++) {
        const Layout layout = gemm_layout(gemm, &kernel->form, tensor);
        const Quantity strides[] = {{"the stride of its elements", 1},
                                    {"a leading dimension", layout.column_stride},
                                    {"a matrix's size", layout.batch_stride}};
        why = breach_of_list(arena, kernel->name, stride_parameters[tensor], EQUAL, strides,
                             COUNT_OF(strides));
    }
    return why;
}

/* At an edge a kernel moves its vector loads back inside, so one vector must fit. The width has
 * had three names, and the last is for both matrices. */
static const char *breach_of_vector(Arena *arena, const char *name, Tensor tensor, Quantity size)
{
    static const char *const parameters[][3] = {{"GLVWA", "GRVWA", "GRVW"},
                                                {"GLVWB", "GRVWB", "GRVW"}};
    for (size_t i = 0; i < COUNT_OF(parameters[tensor]); i++)
        if (parameter_number(arena, name, parameters[tensor][i]) > 0)
            return breach_of_number(arena, name, parameters[tensor][i], AT_LEAST, size);
    return NULL;
}

const char *assertions_breach(Arena *arena, const GemmKernel *kernel, const GemmCheck *gemm)
{
    enum { M, N, BATCH, K };
    const char *const name = kernel->name;
    const uint32_t packing = kernel->form.packing;
    if (gemm->k % packing != 0)
        return breach(arena, (Quantity){"k", gemm->k}, MULTIPLE, packing, "4xi8");
    if (gemm->k > gemm_depth_limit(&kernel->form))
        return arena_printf(arena, "sums in %s, which is exact only up to a k of %u",
                            kernel->form.compute->name, gemm_depth_limit(&kernel->form));

    const Quantity sizes[] = {[M] = {"m", gemm->m},
                              [N] = {"n", gemm->n},
                              [BATCH] = {"the batch", gemm->batch},
                              [K] = {packing > 1 ? "a quarter of k" : "k", gemm->k / packing}};
    /* TensileLite drops the digits of AF0EM and AF1EM, and keeps their order. */
    const char *const first_multiple = strstr(name, "_AFEM");
    const char *const breaches[] = {
        breach_of_number(arena, name, "AF0EM", MULTIPLE, sizes[M]),
        breach_of_number(arena, name, "AF1EM", MULTIPLE, sizes[N]),
        breach_of_number(arena, name, "AFEM", MULTIPLE, sizes[M]),
        first_multiple ? breach_of_number(arena, first_multiple + 1, "AFEM", MULTIPLE, sizes[N])
                       : NULL,
        breach_of_number(arena, name, "ASEM", MULTIPLE, sizes[K]),
        breach_of_list(arena, name, "ASM", MULTIPLE, sizes, COUNT_OF(sizes)),
        breach_of_list(arena, name, "ASE", EQUAL, sizes, COUNT_OF(sizes)),
        breach_of_list(arena, name, "ASGT", ABOVE, sizes, COUNT_OF(sizes)),
        breach_of_list(arena, name, "ASLT", BELOW, sizes, COUNT_OF(sizes)),
        gemm->transpose[0] == 'N' ? breach_of_vector(arena, name, TENSOR_A, sizes[M]) : NULL,
        gemm->transpose[1] == 'T' ? breach_of_vector(arena, name, TENSOR_B, sizes[N]) : NULL,
        breach_of_strides(arena, kernel, gemm),
        /* Such a kernel bounds the loads of its last, partial round wrongly, and reads too far. */
        kernel->takes_arrays && strstr(name, "_BL0_")
            ? breach(arena, sizes[K], MULTIPLE, kernel->depth, "GB with BL0")
            : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(breaches); i++)
        if (breaches[i])
            return breaches[i];
    return NULL;
}
