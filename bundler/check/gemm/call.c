#include "check/gemm/call.h"

#include "base/text.h"
#include "check/gemm/conventions.h"
#include "check/gemm/problem.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

/* The first whose marks the kernel has is taken. */
static const Convention *const conventions[] = {
    &streamk_convention,
    &tensilelite_convention,
    &tensile6_convention,
    &tensile5_convention,
};

static const Convention *convention_of(const KernelMetadata *metadata)
{
    for (size_t i = 0;; i++) {
        const char *const *const marks = conventions[i]->marks;
        if ((!marks[0] || takes_argument(metadata, marks[0])) &&
            (!marks[1] || takes_argument(metadata, marks[1])))
            return conventions[i];
    }
}

bool gemm_call_is_tensile5(const KernelMetadata *metadata)
{
    return convention_of(metadata) == &tensile5_convention;
}

static bool is_known(const Binding *binding, Verdict *verdict)
{
    const KernelMetadata *const metadata = binding->metadata;
    for (size_t i = 0; i < metadata->arguments.count; i++) {
        const KernelArgument *const argument = &metadata->arguments.items[i];
        if (!argument->name)
            return REJECT(verdict, REASON_UNSUPPORTED,
                          "argument %zu has no name, so the kernel's convention is unknown; use a "
                          "launch check\nkernel %s",
                          i + 1, metadata->name);
        const BoundValue *const value = map_get(&binding->values, argument->name);
        if (!value)
            return REJECT(verdict, REASON_UNSUPPORTED,
                          "the argument \"%s\" is of a convention that the gemm check does not "
                          "know; use a launch check\nkernel %s",
                          argument->name, metadata->name);
        if (!value->any_size && argument->size != value->size)
            return REJECT(verdict, REASON_UNSUPPORTED,
                          "the argument \"%s\" has %u bytes, and in the kernel's convention it has "
                          "%u\nkernel %s",
                          argument->name, argument->size, value->size, metadata->name);
    }
    for (size_t i = 0; i < binding->required.count; i++)
        if (!takes_argument(metadata, binding->required.items[i]))
            return REJECT(verdict, REASON_UNSUPPORTED,
                          "the gemm check needs an argument \"%s\", and there is none\nkernel %s",
                          binding->required.items[i], metadata->name);
    return true;
}

static void size_tensors(Binding *binding)
{
    for (Tensor tensor = TENSOR_A; tensor < TENSOR_COUNT; tensor++) {
        const Layout layout = binding_layout(binding, tensor);
        PlanBuffer *const buffer = &binding->step.buffers.items[tensor];
        buffer->size = layout_size(layout);
        buffer->output = layout.type && (tensor == TENSOR_D || tensor == TENSOR_E);
        buffer->filler = buffer->output ? gemm_unwritten(layout.type) : 0;
    }
    if (binding->form.result == GEMM_SPLITS) {
        PlanBuffer *const d = &binding->step.buffers.items[TENSOR_D];
        d->parts = binding->kernel->splits;
        d->part_type = *binding->form.d;
        d->size *= d->parts;
    }
}

static void place_arguments(Binding *binding, const Signature *signature)
{
    for (size_t i = 0; i < binding->metadata->arguments.count; i++) {
        const KernelArgument *const argument = &binding->metadata->arguments.items[i];
        const BoundValue *const value = map_get(&binding->values, argument->name);
        if (value->is_address)
            LIST_ADD(binding->arena, &binding->step.pointers,
                     (PlanPointer){argument->offset, value->buffer});
        else
            memcpy(signature->block + argument->offset, value->bytes,
                   MIN(argument->size, value->size));
    }
    binding->step.arguments = (Bytes){signature->block, signature->size};
}

/* "grid 2 3 1; block 256; D = &D; alpha = 0x40000000; SizesFree = 0x80 0x40 0x1" */
static const char *describe(const Binding *binding)
{
    const PlanStep *const step = &binding->step;
    Text text = text_new(binding->arena);
    text_printf(&text, "grid %u %u %u; block %u", step->grid[0], step->grid[1], step->grid[2],
                step->block[0]);
    for (size_t i = 0; i < binding->metadata->arguments.count; i++) {
        const KernelArgument *const argument = &binding->metadata->arguments.items[i];
        const BoundValue *const value = map_get(&binding->values, argument->name);
        text_printf(&text, "; %s =", argument->name);
        if (value->is_address) {
            text_printf(&text, " &%s", step->buffers.items[value->buffer].name);
            continue;
        }
        Cursor cursor = {.bytes = step->arguments, .offset = argument->offset};
        for (uint32_t word = 0; word < argument->size / sizeof word; word++)
            text_printf(&text, " 0x%" PRIx32, cursor_u32(&cursor));
    }
    return text.data;
}

bool gemm_call_make(Arena *arena, const GemmCheck *gemm, const GemmKernel *kernel,
                    const Signature *signature, GemmCall *call, Verdict *verdict)
{
    AUTO(Arena) scratch = {0};
    Binding binding = binding_new(arena, &scratch, gemm, kernel, &signature->metadata);
    convention_of(&signature->metadata)->bind(&binding);
    if (!is_known(&binding, verdict))
        return false;
    if (binding.refusal)
        return REJECT(verdict, REASON_UNSUPPORTED, "the kernel %s\nkernel %s", binding.refusal,
                      kernel->name);
    size_tensors(&binding);
    place_arguments(&binding, signature);
    *call = (GemmCall){binding.form, binding.step, describe(&binding)};
    return true;
}
