/* The values that a convention offers a GEMM kernel, by name. The kernel's metadata says which of
 * them it takes, and where. */
#pragma once

#include "check/gemm/kernel.h"
#include "check/plan.h"
#include "codeobj/metadata.h"

typedef struct {
    uint8_t bytes[12];
    uint32_t size;
    bool any_size; /* it is cut or extended to the argument's */
    bool is_address;
    uint32_t buffer;
} BoundValue;

typedef struct {
    Arena *arena;   /* of the step */
    Arena *scratch; /* of the rest */
    const GemmCheck *gemm;
    const GemmKernel *kernel;
    const KernelMetadata *metadata;
    uint32_t tiles[2]; /* down and across one D */

    /* For the convention to complete. The form comes first, as the layouts follow from it. */
    GemmForm form;
    PlanStep step;
    Map values;
    Strings required;    /* arguments without which the product cannot be had */
    const char *refusal; /* NULL, or why the kernel cannot be run after all */
} Binding;

/* Its step has the kernel's block, and an empty buffer for each Tensor. */
Binding binding_new(Arena *arena, Arena *scratch, const GemmCheck *gemm, const GemmKernel *kernel,
                    const KernelMetadata *metadata);

bool takes_argument(const KernelMetadata *metadata, const char *name);
Layout binding_layout(const Binding *binding, Tensor tensor);
uint32_t binding_parameter(const Binding *binding, const char *parameter);
uint32_t binding_add_buffer(Binding *binding, const char *name, PlanBuffer buffer);

/* The first value that is bound to a name holds. */
#define BIND_U32(binding, name, ...)                                                               \
    bind_words((binding), (name), (const uint32_t[]){__VA_ARGS__},                                 \
               COUNT_OF(((const uint32_t[]){__VA_ARGS__})))
void bind_words(Binding *binding, const char *name, const uint32_t *words, size_t count);
void bind_any_size(Binding *binding, const char *name, uint32_t value);
/* In the type of the sums. */
void bind_scalar(Binding *binding, const char *name, int32_t value);
/* `buffer` is a Tensor, or what binding_add_buffer gave. */
void bind_address(Binding *binding, const char *name, uint32_t buffer);
/* The multiplier and the shift with which a kernel divides by `divisor`. */
void bind_divisor(Binding *binding, const char *multiplier, const char *shift, uint32_t divisor);
