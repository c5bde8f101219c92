/* Tensile as in ROCm 6: strides and sizes come as arrays, and offsets only with arrays of
 * addresses. */
#include "check/gemm/conventions.h"

static void bind(Binding *binding)
{
    const GemmCheck *const gemm = binding->gemm;
    for (Tensor tensor = TENSOR_A; tensor <= TENSOR_D; tensor++) {
        const Layout layout = tensile_layout(binding, tensor);
        BIND_U32(binding, arena_printf(binding->scratch, "Tensor2dSize%s", tensor_name(tensor)),
                 (uint32_t)layout_span(layout), 0);
        BIND_U32(binding, arena_printf(binding->scratch, "Strides%s", tensor_name(tensor)),
                 layout.column_stride, layout.batch_stride);
    }
    BIND_U32(binding, "SizesFree", gemm->m, gemm->n, gemm->batch);
    BIND_U32(binding, "SizesSum", gemm->k / binding->form.packing);
    tensile_bind_operands(binding, "Alpha", "Beta", "Address");
    tensile_bind_grid(binding);
}

const Convention tensile6_convention = {{"AddressA"}, bind};
