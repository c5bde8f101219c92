#include "check/gemm/form.h"

#include <inttypes.h>

/* A gap keeps the alignment of the widest load, and each matrix has another. */
enum { GAP_UNIT = 16, PADDED_COLUMNS_LIMIT = 1 << 19 };

bool gemm_forms_equal(const GemmForm *one, const GemmForm *other)
{
    return one->a == other->a && one->b == other->b && one->c == other->c && one->d == other->d &&
           one->compute == other->compute && one->bias == other->bias && one->e == other->e &&
           one->packing == other->packing && one->result == other->result &&
           one->scaled == other->scaled && one->rectified == other->rectified &&
           one->padded == other->padded && one->has_offsets == other->has_offsets &&
           one->in_workspace == other->in_workspace && one->input == other->input &&
           one->factor_scales == other->factor_scales &&
           one->scales_c_and_d == other->scales_c_and_d;
}

const char *tensor_name(Tensor tensor)
{
    static const char *const names[TENSOR_COUNT] = {
        "A", "B", "C", "D", "E", "bias", "scale", "scaleA", "scaleB", "scaleC", "scaleD"};
    return names[tensor];
}

static Layout shape_of(const GemmCheck *gemm, const GemmForm *form, Tensor tensor)
{
    const uint32_t k = gemm->k / form->packing;
    const bool a_turned = gemm->transpose[0] == 'T';
    const bool b_turned = gemm->transpose[1] == 'T';
    const ElementType *const f32 = tensor >= TENSOR_SCALE_A ? element_type_named("f32") : NULL;
    const bool vectors = form->factor_scales == SCALES_VECTORS;
    const Layout shapes[TENSOR_COUNT] = {
        {form->a, form->packing, a_turned ? k : gemm->m, a_turned ? gemm->m : k, gemm->batch},
        {form->b, form->packing, b_turned ? gemm->n : k, b_turned ? k : gemm->n, gemm->batch},
        {form->c, 1, gemm->m, gemm->n, gemm->batch},
        {form->d, 1, gemm->m, gemm->n, gemm->batch},
        {form->e, 1, gemm->m, gemm->n, gemm->batch},
        {form->bias, 1, gemm->m, 1, 1},
        {form->scaled ? form->compute : NULL, 1, gemm->m, 1, 1},
        {form->factor_scales ? f32 : NULL, 1, vectors ? gemm->m : 1, 1, 1},
        {form->factor_scales ? f32 : NULL, 1, vectors ? gemm->n : 1, 1, 1},
        {form->scales_c_and_d ? f32 : NULL, 1, 1, 1, 1},
        {form->scales_c_and_d ? f32 : NULL, 1, 1, 1, 1},
    };
    return shapes[tensor];
}

Layout gemm_layout(const GemmCheck *gemm, const GemmForm *form, Tensor tensor)
{
    Layout layout = shape_of(gemm, form, tensor);
    const bool dense = tensor == TENSOR_D && form->in_workspace;
    const bool narrow = (uint64_t)layout.columns * layout.batch <= PADDED_COLUMNS_LIMIT;
    const uint32_t gap = form->padded && narrow && !dense ? GAP_UNIT * ((uint32_t)tensor + 1) : 0;
    layout.offset = form->has_offsets && tensor <= TENSOR_D ? 3 * gap : 0;
    layout.column_stride = layout.rows + gap;
    layout.batch_stride = layout.column_stride * layout.columns + 2 * gap;
    return layout;
}

Layout gemm_answer_layout(const GemmCheck *gemm, const GemmForm *form, Tensor tensor)
{
    Layout layout = gemm_layout(gemm, form, tensor);
    if (tensor == TENSOR_D && form->result == GEMM_SPLITS)
        layout.type = element_type_named("f64");
    return layout;
}

uint64_t layout_span(Layout layout)
{
    return (uint64_t)layout.column_stride * (layout.columns - 1) + layout.rows;
}

uint64_t layout_column(Layout layout, uint32_t batch, uint32_t column)
{
    const uint64_t index = layout.offset + (uint64_t)batch * layout.batch_stride +
                           (uint64_t)column * layout.column_stride;
    return index * layout.packing * layout.type->size;
}

uint64_t layout_size(Layout layout)
{
    if (!layout.type)
        return 0;
    return layout_column(layout, layout.batch - 1, layout.columns - 1) +
           (uint64_t)layout.rows * layout.packing * layout.type->size;
}

bool gemm_within_limits(const GemmCheck *gemm, Error *error)
{
    for (Tensor tensor = TENSOR_A; tensor <= TENSOR_C; tensor++) {
        const Layout shape = shape_of(gemm, &(GemmForm){.packing = 1}, tensor);
        const uint64_t elements = (uint64_t)shape.rows * shape.columns * shape.batch;
        if (elements > GEMM_ELEMENTS_LIMIT)
            return FAIL(error, STATUS_UNABLE,
                        "matrix %s would have %" PRIu64 " elements, and the limit is %d",
                        tensor_name(tensor), elements, GEMM_ELEMENTS_LIMIT);
    }
    return true;
}
