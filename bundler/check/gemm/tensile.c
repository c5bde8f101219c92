/* What Tensile's conventions have in common. */
#include "check/gemm/conventions.h"
#include "check/gemm/problem.h"

#include <sys/param.h>

static Tensor given_as(const Binding *binding, Tensor tensor)
{
    const bool one_buffer = binding->kernel->in_place || binding->form.in_workspace;
    return tensor == TENSOR_C && one_buffer ? TENSOR_D : tensor;
}

Layout tensile_layout(const Binding *binding, Tensor tensor)
{
    Layout layout = binding_layout(binding, given_as(binding, tensor));
    if (binding->kernel->takes_arrays) /* then it has no use, and rocBLAS gives this */
        layout.batch_stride = layout.column_stride * layout.columns;
    return layout;
}

/* The array runs through the batch as the matrices lie. */
static uint32_t array_of(Binding *binding, Tensor tensor)
{
    Layout layout = binding_layout(binding, tensor);
    layout.offset = 0;
    PlanBuffer array = {.size = layout.batch * sizeof(uint64_t)};
    for (uint32_t i = 0; i < layout.batch; i++)
        LIST_ADD(
            binding->arena, &array.pointers,
            (PlanPointer){i * (uint32_t)sizeof(uint64_t), tensor, layout_column(layout, i, 0)});
    return binding_add_buffer(binding, arena_printf(binding->scratch, "%s[]", tensor_name(tensor)),
                              array);
}

void tensile_bind_operands(Binding *binding, const char *alpha, const char *beta,
                           const char *address_prefix)
{
    Arena *const scratch = binding->scratch;
    for (Tensor tensor = TENSOR_A; tensor <= TENSOR_D; tensor++) {
        const Tensor given = given_as(binding, tensor);
        const bool direct =
            !binding->kernel->takes_arrays || (given == TENSOR_D && binding->form.in_workspace);
        const char *const name = arena_printf(scratch, "%s%s", address_prefix, tensor_name(tensor));
        bind_address(binding, name, direct ? given : array_of(binding, given));
        bind_any_size(binding, arena_printf(scratch, "Offset%s", tensor_name(tensor)),
                      binding_layout(binding, given).offset);
        LIST_ADD(scratch, &binding->required, name);
    }
    bind_scalar(binding, alpha, GEMM_ALPHA);
    bind_scalar(binding, beta, binding->kernel->in_place ? 1 : GEMM_BETA);
    STRINGS_ADD(scratch, &binding->required, alpha, beta);
}

void tensile_bind_numbered(Binding *binding)
{
    const GemmCheck *const gemm = binding->gemm;
    for (Tensor tensor = TENSOR_A; tensor <= TENSOR_D; tensor++) {
        const Layout layout = tensile_layout(binding, tensor);
        const char *const columns =
            arena_printf(binding->scratch, "stride%s0", tensor_name(tensor));
        const char *const batch = arena_printf(binding->scratch, "stride%s1", tensor_name(tensor));
        BIND_U32(binding, columns, layout.column_stride);
        BIND_U32(binding, batch, layout.batch_stride);
        if (gemm->batch > 1)
            LIST_ADD(binding->scratch, &binding->required, batch);
    }
    BIND_U32(binding, "SizesFree0", gemm->m);
    BIND_U32(binding, "SizesFree1", gemm->n);
    BIND_U32(binding, "SizesFree2", gemm->batch);
    BIND_U32(binding, "SizesSum0", gemm->k / binding->form.packing);
}

uint32_t tensile_stagger_shift(const Binding *binding, uint32_t bytes)
{
    const GemmForm *const form = &binding->form;
    const uint64_t round = (uint64_t)binding->kernel->depth * form->packing * form->a->size;
    uint32_t shift = 0;
    while (round << shift < bytes)
        shift++;
    return shift;
}

/* The stagger (SU) is halved until the loop has that many strides, and passed as a mask. */
static uint32_t stagger_mask(const Binding *binding)
{
    const GemmKernel *const kernel = binding->kernel;
    const uint32_t rounds =
        binding->gemm->k / binding->form.packing / kernel->depth / kernel->splits;
    const uint32_t shift = tensile_stagger_shift(binding, binding_parameter(binding, "SUS"));
    uint32_t stagger = binding_parameter(binding, "SU");
    while (stagger > 1 && rounds >> shift < stagger)
        stagger /= 2;
    return stagger > 0 ? stagger - 1 : 0;
}

/* Columns of tiles are walked in blocks (WGM), of which the last may be narrower. */
static void bind_mapping(Binding *binding)
{
    const uint32_t block = MAX(binding_parameter(binding, "WGM"), 1);
    const uint32_t across = binding->tiles[1];
    if (binding_parameter(binding, "WGM") == 0 &&
        takes_argument(binding->metadata, "NumFullBlocks"))
        binding->refusal = "does not give its workgroup mapping (WGM) in its name";
    const uint32_t last_block = (across - 1) % block + 1;
    BIND_U32(binding, "NumFullBlocks", across / block);
    BIND_U32(binding, "WgmRemainder1", last_block);
    BIND_U32(binding, "MagicNumberWgmRemainder1", (UINT32_C(1) << 31) / last_block + 1);
}

void tensile_bind_grid(Binding *binding)
{
    uint32_t *const grid = binding->step.grid;
    grid[0] = binding->tiles[0];
    grid[1] = binding->tiles[1] * binding->kernel->splits;
    grid[2] = binding->gemm->batch;
    if (takes_argument(binding->metadata, "GridNumWorkGroups0")) {
        const uint32_t each = MAX(binding_parameter(binding, "PK"), 1);
        grid[0] = (uint32_t)MIN((uint64_t)grid[0] * grid[1], TENSILE_COMPUTE_UNITS * each);
        grid[1] = 1;
    }
    BIND_U32(binding, "GridNumWorkGroups0", grid[0]);
    BIND_U32(binding, "NumWorkGroups0", binding->tiles[0]);
    BIND_U32(binding, "NumWorkGroups1", binding->tiles[1]);
    BIND_U32(binding, "OrigStaggerUIter", stagger_mask(binding));
    bind_divisor(binding, "MagicNumberProblemNumGroupTiles0", "MagicShiftProblemNumGroupTiles0",
                 binding->tiles[0]);
    bind_mapping(binding);
}
