// Sums 32-bit numbers in 64 bits: each workgroup halves its share in LDS until one is left, and
// adds that to the total. A workgroup's size is a power of two, with 8 bytes of dynamic LDS for
// each.
#include <hip/hip_runtime.h>

extern "C" __global__ void reduce(const unsigned *items, unsigned long long *total, unsigned count)
{
    extern __shared__ unsigned long long sums[];
    const unsigned own = threadIdx.x;

    sums[own] = 0;
    for (size_t i = blockIdx.x * blockDim.x + own; i < count; i += gridDim.x * blockDim.x)
        sums[own] += items[i];
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (own < half)
            sums[own] += sums[own + half];
    }
    if (own == 0)
        atomicAdd(total, sums[0]);
}
