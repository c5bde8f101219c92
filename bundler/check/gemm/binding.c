#include "check/gemm/binding.h"

#include "base/text.h"
#include "check/elements.h"
#include "check/gemm/parameter.h"

#include <sys/param.h>

Binding binding_new(Arena *arena, Arena *scratch, const GemmCheck *gemm, const GemmKernel *kernel,
                    const KernelMetadata *metadata)
{
    const uint32_t work_items =
        kernel->work_items > 0 ? kernel->work_items : metadata->max_workgroup_size;
    Binding binding = {
        arena,
        scratch,
        gemm,
        kernel,
        metadata,
        .tiles = {howmany(gemm->m, kernel->tile[0]), howmany(gemm->n, kernel->tile[1])},
        .form = kernel->form,
        .step = {.kernel = metadata->name, .block = {work_items, 1, 1}},
    };
    for (Tensor tensor = TENSOR_A; tensor < TENSOR_COUNT; tensor++) {
        const bool is_workspace = tensor == TENSOR_D && kernel->form.in_workspace;
        binding_add_buffer(&binding, is_workspace ? "workspace" : tensor_name(tensor),
                           (PlanBuffer){0});
    }
    return binding;
}

bool takes_argument(const KernelMetadata *metadata, const char *name)
{
    for (size_t i = 0; i < metadata->arguments.count; i++)
        if (string_equal(metadata->arguments.items[i].name, name))
            return true;
    return false;
}

Layout binding_layout(const Binding *binding, Tensor tensor)
{
    return gemm_layout(binding->gemm, &binding->form, tensor);
}

uint32_t binding_parameter(const Binding *binding, const char *parameter)
{
    return parameter_number(binding->scratch, binding->kernel->name, parameter);
}

uint32_t binding_add_buffer(Binding *binding, const char *name, PlanBuffer buffer)
{
    buffer.name = arena_string(binding->arena, name);
    LIST_ADD(binding->arena, &binding->step.buffers, buffer);
    return (uint32_t)binding->step.buffers.count - 1;
}

static BoundValue *new_value(Binding *binding, const char *name, size_t size)
{
    BoundValue *const value = ARENA_NEW(binding->scratch, BoundValue, 1);
    value->size = (uint32_t)size;
    map_add(binding->scratch, &binding->values, name, value);
    return value;
}

static BoundValue *new_words(Binding *binding, const char *name, const uint32_t *words,
                             size_t count)
{
    BoundValue *const value = new_value(binding, name, count * sizeof *words);
    for (size_t i = 0; i < value->size; i++)
        value->bytes[i] = (uint8_t)(words[i / sizeof *words] >> (8 * (i % sizeof *words)));
    return value;
}

void bind_words(Binding *binding, const char *name, const uint32_t *words, size_t count)
{
    new_words(binding, name, words, count);
}

void bind_any_size(Binding *binding, const char *name, uint32_t value)
{
    new_words(binding, name, &value, 1)->any_size = true;
}

/* A 16-bit number is given twice, for packed arithmetic. */
void bind_scalar(Binding *binding, const char *name, int32_t value)
{
    const ElementType *const type = binding->form.compute;
    BoundValue *const bound = new_value(binding, name, MAX(type->size, sizeof(uint32_t)));
    for (size_t at = 0; at < bound->size; at += type->size)
        element_store(type, value, bound->bytes + at);
}

void bind_address(Binding *binding, const char *name, uint32_t buffer)
{
    BoundValue *const value = new_value(binding, name, sizeof(uint64_t));
    value->is_address = true;
    value->buffer = buffer;
}

/* Granlund and Montgomery's: the least shift whose multiplier is right for every 32-bit dividend.
 * A multiplier's 33rd bit travels as the top bit of the shift, which counts from 32. */
void bind_divisor(Binding *binding, const char *multiplier, const char *shift, uint32_t divisor)
{
    const uint64_t worst = UINT32_MAX - (UINT64_C(1) << 32) % divisor;
    uint32_t places = 0;
    uint64_t below = UINT32_MAX; /* 2^(32 + places) - 1 */
    while (below < worst * (divisor - 1 - below % divisor)) {
        places++;
        below = 2 * below + 1;
    }
    const uint64_t magic = below / divisor + 1;
    BIND_U32(binding, multiplier, (uint32_t)magic);
    BIND_U32(binding, shift, places | (uint32_t)(magic >> 32 << 31));
}
