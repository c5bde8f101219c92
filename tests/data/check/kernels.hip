// Kernels for the tests of checks: each shows one verdict.
#include <hip/hip_runtime.h>

extern "C" __global__ void copy_bytes(unsigned char *to, const unsigned char *from, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        to[i] = from[i];
}

extern "C" __global__ void store_one(int *to)
{
    to[threadIdx.x] = 1;
}

extern "C" __global__ void spin(volatile int *flag)
{
    while (*flag == 0) {
    }
}

extern "C" __global__ void trap()
{
    __builtin_trap();
}

// Bytes that are no instruction.
extern "C" __global__ void undecodable()
{
    asm volatile(".long 0xffffffff, 0xffffffff");
}

// An instruction for debuggers, which the CPU device lacks.
extern "C" __global__ void halt()
{
    asm volatile("s_sethalt 0");
}

struct Pair {
    short first;
    short second;
};

struct Scalars {
    long long wide;
    double precise;
    float single;
    Pair pair;
};

extern "C" __global__ void scalars(float single, long long wide, Pair pair, double precise,
                                   Scalars *to)
{
    *to = {wide, precise, single, pair};
}

// Not extern "C". The last work-item gives the shape of the launch, by way of dynamic LDS.
__global__ void shape(unsigned *to)
{
    extern __shared__ unsigned staging[];
    if (blockIdx.x + 1 != gridDim.x || blockIdx.y + 1 != gridDim.y || blockIdx.z + 1 != gridDim.z ||
        threadIdx.x + 1 != blockDim.x || threadIdx.y + 1 != blockDim.y ||
        threadIdx.z + 1 != blockDim.z)
        return;
    volatile unsigned *const last = staging + 250;
    last[0] = blockIdx.x, last[1] = blockIdx.y, last[2] = blockIdx.z;
    last[3] = threadIdx.x, last[4] = threadIdx.y, last[5] = threadIdx.z;
    for (int i = 0; i < 6; i++)
        to[i] = last[i] + 1;
}

extern "C" __global__ void halves(_Float16 half, unsigned short brain, unsigned short *to)
{
    __builtin_memcpy(to, &half, sizeof half);
    to[1] = brain;
}
