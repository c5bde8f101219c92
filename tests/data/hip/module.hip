// The code object that calls/modules.hpp loads.
#include <hip/hip_runtime.h>

__device__ int bias = 5;
__device__ int work_items;

extern "C" __global__ void scale(char factor, int *items, double offset)
{
    const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    items[i] = static_cast<int>(i * factor + offset) + bias;
    atomicAdd(&work_items, 1);
}
