/* The machine's AMD GPUs, from the kernel driver's topology. No ROCm library is needed. */
#pragma once

#include "base/list.h"

#include <stdint.h>

/* Names a folder that stands for /sys/class/kfd/kfd/topology, so that tests can lay out a machine.
 * It holds nodes/N/properties, and its folder `dev` stands for /dev. */
#define TOPOLOGY_VARIABLE "FIXTURE_KFD_TOPOLOGY"

/* Makes the runtime take a GPU for another processor, such as "10.3.0" for gfx1030. With "_" and a
 * node's number after the name, it applies to that GPU alone. */
#define OVERRIDE_VARIABLE "HSA_OVERRIDE_GFX_VERSION"

/* The processor that a value of it names, or NULL if the runtime would refuse the value. */
const char *override_processor(Arena *arena, const char *value);

typedef struct {
    unsigned node;
    unsigned ordinal;      /* among the GPUs that can be opened, as the runtime counts them */
    uint64_t unique_id;    /* what follows "GPU-" in its UUID */
    const char *processor; /* "gfx90a", as the runtime will report it */
    const char *override;  /* the value of OVERRIDE_VARIABLE that we have for it, or NULL */
    bool sramecc;          /* its memories are under error correction */
    uint32_t chip_id;      /* the PCI device id */
    unsigned compute_units;
    const char *driver_file; /* /dev/kfd */
    const char *render_file; /* /dev/dri/renderD128 */
    /* NULL, or why this process cannot open those two and what to do about it. */
    const char *obstacle;
} Gpu;

typedef LIST(Gpu) Gpus;

/* In the order of their nodes. Without the driver there are none. */
Gpus gpus_find(Arena *arena);

/* NULL, or why the GPU that this machine has is not among them. */
const char *gpus_out_of_reach(Arena *arena);

/* Those that ROCR_VISIBLE_DEVICES and then HIP_VISIBLE_DEVICES or CUDA_VISIBLE_DEVICES leave to
 * this process, since that is how a shared machine hands out its GPUs. If one of them leaves none,
 * it is named in `*hiding_variable`. */
Gpus gpus_visible(Arena *arena, Gpus gpus, const char **hiding_variable);
