// Reverses the work-items' numbers through LDS. Unless MENDED is defined, nothing keeps a wave from
// reading before the other waves have written.
#include <hip/hip_runtime.h>

extern "C" __global__ void reverse(unsigned *out)
{
    __shared__ unsigned staged[256];
    staged[threadIdx.x] = threadIdx.x;
#ifdef MENDED
    __syncthreads();
#endif
    out[threadIdx.x] = staged[255 - threadIdx.x];
}
