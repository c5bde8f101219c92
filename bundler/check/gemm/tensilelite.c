/* TensileLite, behind hipBLASLt: a mostly flat grid, tuning that is passed at run time, and an
 * epilogue.
 */
#include "base/text.h"
#include "check/gemm/conventions.h"

#include <string.h>

/* A name leaves these out, as any will do. They are TensileLite's defaults. */
enum { MAPPING = 8, STAGGER = 32, STAGGER_BYTES = 256 };
enum { ACTIVATION_RELU = 5, SELF_REDUCING_SPLITS = 3, SYNCHRONIZER_WORDS_PER_TILE = 4096 };

/* Tensile's number for a type. */
static uint32_t type_code(const ElementType *type)
{
    static const char *const names[] = {[0] = "f32", [1] = "f64",  [4] = "f16",
                                        [6] = "i32", [7] = "bf16", [8] = "i8"};
    uint32_t code = 0;
    while (code < COUNT_OF(names) && !string_equal(names[code], type->name))
        code++;
    return code;
}

/* ReLU is the one activation that is exact and that every release has. It takes no parameters. */
static void bind_epilogue(Binding *binding)
{
    const KernelMetadata *const metadata = binding->metadata;
    GemmForm *const form = &binding->form;
    /* Split sums get their epilogue from another kernel. */
    const bool finishes = form->result != GEMM_SPLITS;
    form->scaled = finishes && (form->scaled || takes_argument(metadata, "AddressScaleAlphaVec"));
    form->bias = finishes && takes_argument(metadata, "bias") ? binding->kernel->bias_type : NULL;
    form->e = finishes && takes_argument(metadata, "E") ? binding->kernel->e_type : NULL;
    form->rectified = finishes && takes_argument(metadata, "activationType");

    bind_address(binding, "AddressScaleAlphaVec", TENSOR_SCALE);
    bind_address(binding, "bias", TENSOR_BIAS);
    BIND_U32(binding, "biasType", type_code(binding->kernel->bias_type));
    BIND_U32(binding, "StrideBias", 0);
    BIND_U32(binding, "factorDim", 0);
    bind_address(binding, "E", TENSOR_E);
    BIND_U32(binding, "StrideE0", binding_layout(binding, TENSOR_E).column_stride);
    BIND_U32(binding, "StrideE1", binding_layout(binding, TENSOR_E).batch_stride);
    if (!takes_argument(metadata, "activationType"))
        return;
    bind_any_size(binding, "activationAlpha", 0);
    bind_any_size(binding, "activationBeta", 0);
    BIND_U32(binding, "activationType", ACTIVATION_RELU);
}

static void bind_scales(Binding *binding)
{
    GemmForm *const form = &binding->form;
    if (takes_argument(binding->metadata, "AddressScaleA"))
        form->factor_scales =
            strstr(binding->kernel->name, "_SABV_") ? SCALES_VECTORS : SCALES_SINGLE;
    form->scales_c_and_d = takes_argument(binding->metadata, "AddressScaleC");
    bind_address(binding, "AddressScaleA", TENSOR_SCALE_A);
    bind_address(binding, "AddressScaleB", TENSOR_SCALE_B);
    bind_address(binding, "AddressScaleC", TENSOR_SCALE_C);
    bind_address(binding, "AddressScaleD", TENSOR_SCALE_D);
}

/* Such a kernel splits its sums into a workspace, and the last workgroup of a tile finishes it. */
static uint32_t bind_self_reduction(Binding *binding, uint32_t tiles)
{
    const uint32_t *const tile = binding->kernel->tile;
    const PlanBuffer workspace = {.size = (uint64_t)SELF_REDUCING_SPLITS * tiles * tile[0] *
                                          tile[1] * binding->form.compute->size,
                                  .filler = 0xFF};
    const PlanBuffer counters = {.size = sizeof(uint32_t) * SYNCHRONIZER_WORDS_PER_TILE * tiles};
    binding->form.padded = false; /* some releases take the workspace's strides for D's */
    bind_address(binding, "D", binding_add_buffer(binding, "workspace", workspace));
    bind_address(binding, "dstD", TENSOR_D);
    bind_address(binding, "Synchronizer", binding_add_buffer(binding, "flags", counters));
    BIND_U32(binding, "GSUSync", 0);
    return SELF_REDUCING_SPLITS;
}

static void bind(Binding *binding)
{
    const uint32_t tiles = binding->tiles[0] * binding->tiles[1] * binding->gemm->batch;
    const bool reduces = strstr(binding->kernel->name, "_GSUAMBSK_") != NULL;
    const uint32_t splits = reduces ? bind_self_reduction(binding, tiles) : binding->kernel->splits;
    const uint32_t stagger = STAGGER | tensile_stagger_shift(binding, STAGGER_BYTES) << 8;
    const bool is_flat = !binding->kernel->needs_axes;
    /* One, with all of the compute units. */
    const uint32_t dies = is_flat ? 1 << 16 | TENSILE_COMPUTE_UNITS << 22 : 0;
    uint32_t *const grid = binding->step.grid;
    grid[0] = is_flat ? tiles * splits : binding->tiles[0];
    grid[1] = is_flat ? 1 : binding->tiles[1] * splits;
    grid[2] = is_flat ? 1 : binding->gemm->batch;

    BIND_U32(binding, "Gemm info", 1); /* one product, whose arguments follow */
    BIND_U32(binding, "kernel info0", splits | stagger << 16);
    BIND_U32(binding, "kernel info1", MAPPING | dies);
    BIND_U32(binding, "numWG", grid[0]);
    bind_scales(binding);
    bind_epilogue(binding);
    tensile_bind_operands(binding, "alpha", "beta", "");
    tensile_bind_numbered(binding);
}

const Convention tensilelite_convention = {{"Gemm info"}, bind};
