/* Tensile as in ROCm 5: an argument for each number. A kernel may leave out what it can guess. */
#include "check/gemm/conventions.h"

static void bind(Binding *binding)
{
    static const char *const strides[] = {"strideA0", "strideB0", "strideC0", "strideD0"};
    for (size_t i = 0; i < COUNT_OF(strides); i++)
        binding->form.padded &= takes_argument(binding->metadata, strides[i]);
    for (Tensor tensor = TENSOR_A; tensor <= TENSOR_C; tensor++)
        BIND_U32(binding, arena_printf(binding->scratch, "size%s", tensor_name(tensor)),
                 (uint32_t)layout_span(tensile_layout(binding, tensor)), 0);
    bind_any_size(binding, "padding", 0);
    tensile_bind_operands(binding, "alpha", "beta", "");
    tensile_bind_numbered(binding);
    tensile_bind_grid(binding);
}

const Convention tensile5_convention = {.bind = bind};
