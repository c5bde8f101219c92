/* Watches a dispatch without changing it. */
#pragma once

#include "softgpu/isa/op.h"

/* The hooks are called on the threads that run the waves, and so by several at once. */
typedef struct Observer {
    /* Before each instruction. Its operands are the registers that it will use, after indexing. */
    void (*instruction)(void *context, const Wave *wave, const Op *op);
    void *context;
} Observer;
