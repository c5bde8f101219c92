#include "check/tensile_call.h"

#include "base/text.h"
#include "check/gemm_problem.h"

#include <string.h>

/* What an argument gets. The first three are said of a matrix, and ZERO fits any size. */
typedef enum {
    ADDRESS,
    ELEMENTS,
    ROWS,
    ZERO,
    ALPHA,
    BETA,
    SIZE_M,
    SIZE_N,
    SIZE_K,
    BATCHES,
    TILES_DOWN,
    TILES_ACROSS,
    FULL_BLOCKS,
    LAST_BLOCK,
    LAST_BLOCK_RECIPROCAL,
    MEANING_COUNT,
} Meaning;

typedef struct {
    const char *name;
    unsigned size;
    Meaning meaning;
    Matrix matrix;
    bool required;
} Parameter;

static const Parameter parameters[] = {
    {"sizeA", 8, ELEMENTS, MATRIX_A},
    {"sizeB", 8, ELEMENTS, MATRIX_B},
    {"sizeC", 8, ELEMENTS, MATRIX_C},
    {"A", 8, ADDRESS, MATRIX_A, .required = true},
    {"B", 8, ADDRESS, MATRIX_B, .required = true},
    {"C", 8, ADDRESS, MATRIX_C, .required = true},
    {"D", 8, ADDRESS, MATRIX_D, .required = true},
    {"OffsetA", 0, ZERO},
    {"OffsetB", 0, ZERO},
    {"OffsetC", 0, ZERO},
    {"OffsetD", 0, ZERO},
    {"alpha", 4, ALPHA, .required = true},
    {"beta", 4, BETA, .required = true},
    {"strideA0", 4, ROWS, MATRIX_A},
    {"strideB0", 4, ROWS, MATRIX_B},
    {"strideC0", 4, ROWS, MATRIX_C},
    {"strideD0", 4, ROWS, MATRIX_D},
    {"strideA1", 4, ELEMENTS, MATRIX_A},
    {"strideB1", 4, ELEMENTS, MATRIX_B},
    {"strideC1", 4, ELEMENTS, MATRIX_C},
    {"strideD1", 4, ELEMENTS, MATRIX_D},
    {"SizesFree0", 4, SIZE_M},
    {"SizesFree1", 4, SIZE_N},
    {"SizesFree2", 4, BATCHES},
    {"SizesSum0", 4, SIZE_K},
    {"OrigStaggerUIter", 4, ZERO},
    {"NumWorkGroups0", 4, TILES_DOWN},
    {"NumWorkGroups1", 4, TILES_ACROSS},
    {"NumFullBlocks", 4, FULL_BLOCKS},
    {"WgmRemainder1", 4, LAST_BLOCK},
    {"MagicNumberWgmRemainder1", 4, LAST_BLOCK_RECIPROCAL},
    {"padding", 0, ZERO},
};

static const Parameter *parameter_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (string_equal(parameters[i].name, name))
            return &parameters[i];
    return NULL;
}

bool tensile_call_is_known(const KernelMetadata *metadata, Verdict *verdict)
{
    bool present[COUNT_OF(parameters)] = {0};
    for (size_t i = 0; i < metadata->arguments.count; i++) {
        const KernelArgument *const argument = &metadata->arguments.items[i];
        const Parameter *const parameter = parameter_named(argument->name);
        if (!argument->name)
            return REJECT(verdict, REASON_UNSUPPORTED,
                          "argument %zu has no name, so the kernel's convention is unknown; use a "
                          "launch check\nkernel %s",
                          i + 1, metadata->name);
        if (!parameter)
            return REJECT(verdict, REASON_UNSUPPORTED,
                          "the argument \"%s\" is of a convention that the gemm check does not "
                          "know; use a launch check\nkernel %s",
                          argument->name, metadata->name);
        if (parameter->meaning != ZERO && argument->size != parameter->size)
            return REJECT(verdict, REASON_UNSUPPORTED,
                          "the argument \"%s\" has %u bytes, and in the f32 convention it has "
                          "%u\nkernel %s",
                          argument->name, argument->size, parameter->size, metadata->name);
        present[parameter - parameters] = true;
    }
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (parameters[i].required && !present[i])
            return REJECT(verdict, REASON_UNSUPPORTED,
                          "the gemm check needs an argument \"%s\", and there is none\nkernel %s",
                          parameters[i].name, metadata->name);
    return true;
}

static uint32_t float_bits(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t tiles_over(uint32_t size, uint32_t tile)
{
    return (size + tile - 1) / tile;
}

static uint64_t value_of(const Parameter *parameter, const GemmCheck *gemm, Tiling tiling)
{
    const Shape shape = gemm_shape(gemm, parameter->matrix);
    const uint32_t across = tiles_over(gemm->n, tiling.tile[1]);
    const uint32_t last_block = (across - 1) % tiling.mapping + 1;
    const uint64_t values[MEANING_COUNT] = {
        [ELEMENTS] = shape_elements(shape),
        [ROWS] = shape.rows,
        [ALPHA] = float_bits(GEMM_ALPHA),
        [BETA] = float_bits(GEMM_BETA),
        [SIZE_M] = gemm->m,
        [SIZE_N] = gemm->n,
        [SIZE_K] = gemm->k,
        [BATCHES] = 1,
        [TILES_DOWN] = tiles_over(gemm->m, tiling.tile[0]),
        [TILES_ACROSS] = across,
        [FULL_BLOCKS] = across / tiling.mapping,
        [LAST_BLOCK] = last_block,
        [LAST_BLOCK_RECIPROCAL] = (UINT64_C(1) << 31) / last_block + 1,
    };
    return values[parameter->meaning];
}

PlanStep tensile_call_step(Arena *arena, const GemmCheck *gemm, Tiling tiling,
                           const Signature *signature)
{
    PlanStep step = {
        .kernel = signature->metadata.name,
        .grid = {tiles_over(gemm->m, tiling.tile[0]), tiles_over(gemm->n, tiling.tile[1]), 1},
        .block = {tiling.work_items, 1, 1},
        .arguments = {signature->block, signature->size},
    };
    for (size_t i = 0; i < signature->metadata.arguments.count; i++) {
        const KernelArgument *const argument = &signature->metadata.arguments.items[i];
        const Parameter *const parameter = parameter_named(argument->name);
        const uint64_t value = value_of(parameter, gemm, tiling);
        if (parameter->meaning == ADDRESS)
            LIST_ADD(arena, &step.pointers, (PlanPointer){argument->offset, parameter->matrix});
        else if (parameter->meaning != ZERO)
            for (unsigned byte = 0; byte < parameter->size; byte++)
                signature->block[argument->offset + byte] = (uint8_t)(value >> (8 * byte));
    }
    return step;
}
