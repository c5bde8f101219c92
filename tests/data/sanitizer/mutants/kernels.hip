// Correct kernels of the usual kinds. See shape.h.
#include <hip/hip_runtime.h>

#include "shape.h"

#define KERNEL(name) extern "C" __global__ void name(const unsigned *in, unsigned *out, int removed)
#define OWN const unsigned own = threadIdx.x, group = blockIdx.x, global = group * THREADS + own

#define RELEASE() __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent")
#define ACQUIRE() __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent")
#define LOAD(place) __hip_atomic_load(&(place), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
#define STORE(place, value)                                                                        \
    __hip_atomic_store(&(place), value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)

// 32 x 32 times 32 x 16, with the second in tiles of 8 rows.
KERNEL(gemm)
{
    OWN;
    __shared__ unsigned a[8][8], b[8][16];
    const unsigned row = own / 16, column = own % 16;
    unsigned sum = 0;
    for (unsigned tile = 0; tile < 4; tile++) {
        if (own < 64)
            a[own / 8][own % 8] = in[(group * 8 + own / 8) * 32 + tile * 8 + own % 8];
        b[row][column] = in[1024 + tile * THREADS + own];
        BARRIER(__syncthreads());
        for (unsigned k = 0; k < 8; k++)
            sum += a[row][k] * b[k][column];
        BARRIER(__syncthreads());
    }
    out[global] = sum;
}

KERNEL(double_buffer)
{
    OWN;
    __shared__ unsigned b[2][8][16];
    const unsigned row = own / 16, column = own % 16;
    unsigned sum = 0;
    INITIALIZE(b[0][row][column] = in[1024 + own]);
    BARRIER(__syncthreads());
    for (unsigned tile = 0; tile < 4; tile++) {
        const unsigned next = in[1024 + (tile + 1) * THREADS + own];
        for (unsigned k = 0; k < 8; k++)
            sum += in[(group * 8 + row) * 32 + tile * 8 + k] * b[tile % 2][k][column];
        b[(tile + 1) % 2][row][column] = next;
        BARRIER(__syncthreads());
    }
    out[global] = sum;
}

// The sum of each workgroup's first 100 numbers.
KERNEL(tree_sum)
{
    OWN;
    __shared__ unsigned sums[THREADS];
    if (own < 100)
        sums[own] = in[global];
    else
        INITIALIZE(sums[own] = 0);
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        BARRIER(__syncthreads());
        if (own < half)
            sums[own] += sums[own + half];
    }
    if (own == 0)
        ATOMIC_ADD(out[0], sums[0]);
}

KERNEL(shuffle_sum)
{
    OWN;
    __shared__ unsigned sums[THREADS / 64];
    unsigned sum = in[global];
    for (unsigned distance = 32; distance > 0; distance /= 2)
        sum += __shfl_down(sum, distance);
    if (own % 64 == 0)
        INITIALIZE(sums[own / 64] = sum);
    BARRIER(__syncthreads());
    if (own == 0)
        out[group] = sums[0] + sums[1];
}

KERNEL(scan)
{
    OWN;
    __shared__ unsigned sums[THREADS];
    INITIALIZE(sums[own] = in[global]);
    for (unsigned distance = 1; distance < THREADS; distance *= 2) {
        BARRIER(__syncthreads());
        const unsigned earlier = own >= distance ? sums[own - distance] : 0;
        BARRIER(__syncthreads());
        sums[own] += earlier;
    }
    out[global] = sums[own];
}

// Of 8 x 16 bytes in each workgroup, so that lanes of two waves share words of LDS.
KERNEL(transpose)
{
    OWN;
    __shared__ unsigned char tile[8][17];
    INITIALIZE(tile[own / 16][own % 16] = in[global]);
    BARRIER(__syncthreads());
    out[global] = tile[own % 8][own / 8];
}

KERNEL(histogram)
{
    OWN;
    __shared__ unsigned bins[THREADS];
    INITIALIZE(bins[own] = 0);
    BARRIER(__syncthreads());
    for (unsigned i = global; i < INPUTS; i += OUTPUTS)
        ATOMIC_ADD(bins[in[i] % THREADS], 1);
    BARRIER(__syncthreads());
    ATOMIC_ADD(out[own], bins[own]);
}

KERNEL(stencil)
{
    OWN;
    __shared__ unsigned line[THREADS + 2];
    line[own + 1] = in[global + 1];
    if (own == 0)
        INITIALIZE(line[0] = in[global]);
    if (own == THREADS - 1)
        INITIALIZE(line[THREADS + 1] = in[global + 2]);
    BARRIER(__syncthreads());
    out[global] = line[own] + 2 * line[own + 1] + line[own + 2];
}

// The array is too large for registers, and so lies in scratch.
KERNEL(private_counts)
{
    OWN;
    unsigned counts[80];
    INITIALIZE(__builtin_memset(counts, 0, sizeof counts));
    for (unsigned i = global; i < INPUTS; i += OUTPUTS)
        counts[in[i] % 80] += in[i];
    out[global] = counts[in[global] % 80];
}

// Stream compaction, in the order of the input.
KERNEL(compact)
{
    OWN;
    __shared__ unsigned starts[THREADS / 64];
    const bool kept = in[global] % 2;
    const unsigned long long lanes = __ballot(kept);
    if (own == 0) {
        INITIALIZE(starts[0] = 0);
        starts[1] = __popcll(lanes);
    }
    BARRIER(__syncthreads());
    const unsigned rank = starts[own / 64] + __popcll(lanes & ((1ULL << own % 64) - 1));
    if (kept)
        out[group * THREADS + rank] = in[global];
}

// The workgroup that finishes last adds up what all have left.
KERNEL(last_block)
{
    OWN;
    __shared__ bool is_last;
    unsigned *const parts = out + OUTPUTS, *const tickets = out + 1;
    parts[global] = in[global];
    FENCE(RELEASE());
    BARRIER(__syncthreads());
    if (own == 0) {
        is_last = atomicAdd(tickets, 1) == GROUPS - 1;
        FENCE(ACQUIRE());
    }
    BARRIER(__syncthreads());
    if (is_last)
        for (unsigned i = THREADS - 1 - own; i < OUTPUTS; i += THREADS)
            ATOMIC_ADD(out[0], parts[i]);
}

// Each workgroup hands its running sum on to the next.
KERNEL(handover)
{
    OWN;
    unsigned *const ready = out + OUTPUTS;
    if (own != 0)
        return;
    unsigned sum = in[global];
    if (group > 0) {
        while (!LOAD(ready[group - 1]))
            __builtin_amdgcn_s_sleep(1);
        FENCE(ACQUIRE());
        sum += out[group - 1];
    }
    out[group] = sum;
    FENCE(RELEASE());
    STORE(ready[group], 1);
}

KERNEL(spin_lock)
{
    OWN;
    unsigned &lock = out[OUTPUTS];
    if (own % 64 != 0)
        return;
    while (atomicCAS(&lock, 0, 1) != 0)
        __builtin_amdgcn_s_sleep(1);
    FENCE(ACQUIRE());
    out[0] += in[global];
    FENCE(__threadfence());
    atomicExch(&lock, 0);
}

#ifdef __gfx90a__
#define LOAD_TO_LDS "global_load_dword %1, off lds"
#else
#define LOAD_TO_LDS "global_load_lds_dword %1, off"
#endif

// Each workgroup's numbers, loaded straight into LDS and then reversed.
KERNEL(load_to_lds)
{
    OWN;
    __shared__ unsigned staged[THREADS];
    typedef __attribute__((address_space(3))) unsigned *Shared;
    unsigned start;
    asm volatile("v_readfirstlane_b32 %0, %2\n s_nop 4\n s_mov_b32 m0, %0\n s_nop 0\n" LOAD_TO_LDS
                 : "=&s"(start)
                 : "v"(in + global), "v"((Shared)&staged[own])
                 : "memory");
    WAIT(asm volatile("s_waitcnt vmcnt(0)" :: : "memory"));
    BARRIER(__syncthreads());
    out[global] = staged[THREADS - 1 - own];
}

// Two loads are under way at once, and are awaited one by one.
KERNEL(pipelined_loads)
{
    OWN;
    unsigned first, second;
    asm volatile("global_load_dword %0, %2, off\n global_load_dword %1, %2, off offset:2048\n"
                 "s_waitcnt vmcnt(1)\n v_lshlrev_b32 %0, 8, %0\n"
                 "s_waitcnt vmcnt(0)\n v_add_u32 %0, %0, %1"
                 : "=&v"(first), "=&v"(second)
                 : "v"(in + global));
    out[global] = first;
}
