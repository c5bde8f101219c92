#include <fir/fir.h>
#include <hip/hip_runtime.h>

#include "taps.h"

static __global__ void filter(const float *samples, float *filtered, int count)
{
    constexpr float taps[] = TAPS;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    float sum = 0;
    for (int tap = 0; tap < int(sizeof taps / sizeof *taps) && tap <= i; tap++)
        sum += taps[tap] * samples[i - tap];
    filtered[i] = sum;
}

void fir_filter(const float *samples, float *filtered, int count)
{
    constexpr int block = 64;
    filter<<<(count + block - 1) / block, block>>>(samples, filtered, count);
}
