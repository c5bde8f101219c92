/* The few HIP calls that the launcher makes, from whichever libamdhip64 it is given. They have had
 * these forms in every release since ROCm 4. */
#pragma once

#include "base/error.h"
#include "check/plan.h"

#include <stddef.h>

typedef struct {
    const char *(*hipGetErrorName)(int code);
    int (*hipGetDeviceCount)(int *count);
    int (*hipModuleLoad)(void **module, const char *path);
    int (*hipModuleGetFunction)(void **function, void *module, const char *name);
    int (*hipMalloc)(void **memory, size_t size);
    int (*hipFree)(void *memory);
    int (*hipMemset)(void *memory, int byte, size_t size);
    int (*hipMemcpy)(void *to, const void *from, size_t size, int direction);
    int (*hipModuleLaunchKernel)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z,
                                 unsigned shared, void *stream, void **arguments, void **extra);
    int (*hipDeviceSynchronize)(void);
} Hip;

enum { HIP_TO_DEVICE = 1, HIP_TO_HOST = 2 };

/* The library stays open until the process ends. */
MUST_CHECK bool hip_open(Hip *hip, const char *path, Error *error);

/* Launches with the arguments as one block, and returns HIP's code. */
int hip_launch(const Hip *hip, void *function, const PlanStep *step, void *arguments);

/* What one of HIP's codes means for a check; `otherwise` if it means nothing in particular. */
LauncherStatus hip_status(int code, LauncherStatus otherwise);
