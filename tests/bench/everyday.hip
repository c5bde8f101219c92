// Everyday kernels, each beside the same function in a scalar loop on one host thread.
//   everyday               lists them
//   everyday NAME RUNS     prints the device's seconds and the loop's, for each run
// The two must agree. Compile it without the vectorisers, and for a host with FMA and F16C.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#define BOTH __host__ __device__

enum { BLOCK = 256, INPUTS = 1 << 22, WIDTH = 2048, BINS = 256 };

struct Inputs {
    float *reals; // from 1 to 2
    uint32_t *words;
};

struct Stencil {
    enum { COUNT = INPUTS, PASSES = 8 };
    static BOTH float at(Inputs in, int i)
    {
        const float *x = in.reals;
        if (i < WIDTH || i >= COUNT - WIDTH)
            return x[i];
        return 0.5f * x[i] + 0.125f * (x[i - 1] + x[i + 1] + x[i - WIDTH] + x[i + WIDTH]);
    }
};

struct Division {
    enum { COUNT = 1 << 17, PASSES = 1 };
    static BOTH float at(Inputs in, int i)
    {
        float x = in.reals[i];
        for (int step = 1; step <= 64; step++)
            x = sqrtf(x + step) / (x + 0.5f);
        return x;
    }
};

struct Gather {
    enum { COUNT = INPUTS, PASSES = 4 };
    static BOTH float at(Inputs in, int i)
    {
        return in.reals[in.words[i] % INPUTS];
    }
};

struct Functions {
    enum { COUNT = 1 << 17, PASSES = 1 };
    static BOTH float at(Inputs in, int i)
    {
        float sum = 0;
        for (int step = 1; step <= 32; step++) {
            const float x = in.reals[i] * step / 8;
            sum += sinf(x) + expf(-x) + logf(1 + x);
        }
        return sum;
    }
};

struct Hash {
    enum { COUNT = 1 << 18, PASSES = 1 };
    static BOTH float at(Inputs in, int i)
    {
        uint64_t x = in.words[i];
        for (int step = 0; step < 64; step++) {
            x = (x ^ x >> 29) * 0x9e3779b97f4a7c15 + step;
            x = x << 23 | x >> 41;
        }
        return x % 4096;
    }
};

struct Divergent {
    enum { COUNT = 1 << 18, PASSES = 1 };
    static BOTH float at(Inputs in, int i)
    {
        const double a = i % 512 / 200.0 - 2, b = i / 512 / 230.0 - 1.1;
        double x = 0, y = 0;
        int steps = 0;
        for (; steps < 256 && fma(x, x, y * y) < 4; steps++) {
            const double next = fma(x, x, fma(-y, y, a));
            y = fma(2 * x, y, b);
            x = next;
        }
        return steps;
    }
};

struct Half {
    enum { COUNT = 1 << 17, PASSES = 1 };
    static BOTH float at(Inputs in, int i)
    {
        _Float16 x = in.reals[i], sum = 0;
        for (int step = 0; step < 64; step++) {
            x = x * (_Float16)0.75f;
            x = x + (_Float16)0.375f;
            sum = sum + x;
        }
        return sum;
    }
};

// As HIP's headers compute with bf16: in f32, and rounded after each step.
struct Brain {
    enum { COUNT = 1 << 17, PASSES = 1 };
    static BOTH float rounded(float value)
    {
        const uint32_t bits = __builtin_bit_cast(uint32_t, value);
        return __builtin_bit_cast(float, (bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000);
    }
    static BOTH float at(Inputs in, int i)
    {
        float x = rounded(in.reals[i]), sum = 0;
        for (int step = 0; step < 64; step++) {
            x = rounded(rounded(x * 0.75f) + 0.375f);
            sum = rounded(sum + x);
        }
        return sum;
    }
};

// One workgroup at a time.
struct Launches {
    enum { COUNT = BLOCK, PASSES = 20000 };
    static BOTH float at(Inputs in, int i)
    {
        return 2 * in.reals[i] + 1;
    }
};

template <class Work> __global__ void map(Inputs in, float *out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < Work::COUNT)
        out[i] = Work::at(in, i);
}

template <class Work> __attribute__((noinline)) void map_on_host(Inputs in, float *out)
{
    for (int i = 0; i < Work::COUNT; i++)
        out[i] = Work::at(in, i);
}

// Each workgroup sums its share, first in each lane and then across the wave.
enum { SHARE = 4 * BLOCK };

__global__ void reduce(Inputs in, float *out)
{
    __shared__ float sums[BLOCK / 32];
    float sum = 0;
    for (int i = threadIdx.x; i < SHARE; i += BLOCK)
        sum += in.reals[blockIdx.x * SHARE + i];
    for (int step = warpSize / 2; step > 0; step /= 2)
        sum += __shfl_down(sum, step);
    if (threadIdx.x % warpSize == 0)
        sums[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int wave = 1; wave < BLOCK / warpSize; wave++)
            sum += sums[wave];
        out[blockIdx.x] = sum;
    }
}

__attribute__((noinline)) void reduce_on_host(Inputs in, float *out)
{
    for (int share = 0; share < INPUTS / SHARE; share++) {
        float sum = 0;
        for (int i = 0; i < SHARE; i++)
            sum += in.reals[share * SHARE + i];
        out[share] = sum;
    }
}

// The counts are compared as the tiny floats that their bits make.
__global__ void histogram(Inputs in, float *out)
{
    atomicAdd((unsigned *)out + in.words[blockIdx.x * blockDim.x + threadIdx.x] % BINS, 1);
}

__global__ void histogram_in_lds(Inputs in, float *out)
{
    __shared__ unsigned counts[BINS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < INPUTS; i += gridDim.x * BLOCK)
        atomicAdd(&counts[in.words[i] % BINS], 1);
    __syncthreads();
    atomicAdd((unsigned *)out + threadIdx.x, counts[threadIdx.x]);
}

__attribute__((noinline)) void histogram_on_host(Inputs in, float *out)
{
    for (int i = 0; i < INPUTS; i++)
        ((unsigned *)out)[in.words[i] % BINS]++;
}

struct Case {
    const char *name;
    void (*kernel)(Inputs, float *);
    void (*loop)(Inputs, float *);
    int workgroups, passes;
    double tolerance;
};

template <class Work> constexpr Case mapping(const char *name, double tolerance = 0)
{
    return {name, map<Work>, map_on_host<Work>, Work::COUNT / BLOCK, Work::PASSES, tolerance};
}

static double now()
{
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static void check(hipError_t error)
{
    if (error != hipSuccess)
        abort();
}

template <class T> static T *copy_to_device(const T *array)
{
    T *copy;
    check(hipMalloc(&copy, INPUTS * sizeof(T)));
    check(hipMemcpy(copy, array, INPUTS * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

static int measure(const Case &work, int runs)
{
    static float reals[INPUTS], got[INPUTS], wanted[INPUTS];
    static uint32_t words[INPUTS];
    uint64_t state = 1;
    for (int i = 0; i < INPUTS; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        words[i] = state >> 33;
        reals[i] = 1 + (state >> 41) * 0x1p-23f;
    }
    const Inputs in = {copy_to_device(reals), copy_to_device(words)};
    float *out = copy_to_device(got);
    for (int run = 0; run < runs; run++) {
        const double start = now();
        for (int pass = 0; pass < work.passes; pass++)
            work.kernel<<<work.workgroups, BLOCK>>>(in, out);
        check(hipDeviceSynchronize());
        const double middle = now();
        for (int pass = 0; pass < work.passes; pass++)
            work.loop({reals, words}, wanted);
        printf("%.6f %.6f\n", middle - start, now() - middle);
    }
    check(hipMemcpy(got, out, sizeof got, hipMemcpyDeviceToHost));
    for (int i = 0; i < INPUTS; i++) {
        if (!(fabs((double)got[i] - wanted[i]) <= work.tolerance * fabs((double)wanted[i]))) {
            fprintf(stderr, "%s: element %d is %g, not %g\n", work.name, i, got[i], wanted[i]);
            return 1;
        }
    }
    return 0;
}

int main(int count, char **words)
{
    const Case cases[] = {
        mapping<Stencil>("stencil", 1e-6),
        mapping<Division>("division", 1e-5),
        mapping<Gather>("gather"),
        mapping<Functions>("functions", 1e-5),
        mapping<Hash>("hash"),
        mapping<Divergent>("divergent"),
        {"reduction", reduce, reduce_on_host, INPUTS / SHARE, 8, 1e-5},
        {"histogram", histogram, histogram_on_host, INPUTS / BLOCK, 8},
        {"histogram-lds", histogram_in_lds, histogram_on_host, 128, 8},
        mapping<Half>("f16", 1e-2),
        mapping<Brain>("bf16"),
        mapping<Launches>("launches"),
    };
    for (const Case &work : cases) {
        if (count == 1)
            puts(work.name);
        else if (count == 3 && strcmp(words[1], work.name) == 0)
            return measure(work, atoi(words[2]));
    }
    return count == 1 ? 0 : 2;
}
