// bugs NAME [mended]: small programs with a bug that a GPU would show only now and then.
// The lines that a finding must name end in a comment with the bug's name.
#include <hip/hip_runtime.h>

#include <stdio.h>
#include <string.h>

constexpr unsigned SIZE = 128;

template <bool mended> __global__ void early_read(int *out)
{
    __shared__ int staged[SIZE];
    staged[threadIdx.x] = threadIdx.x; // early_read
    if (mended)
        __syncthreads();
    out[threadIdx.x] = staged[SIZE - 1 - threadIdx.x]; // early_read
}

template <bool mended> __global__ void early_write(int *out, int tiles)
{
    __shared__ int tile[SIZE];
    int sum = 0;
#pragma nounroll
    for (int i = 0; i < tiles; i++) {
        tile[threadIdx.x] = i + threadIdx.x; // early_write
        __syncthreads();
        sum += tile[SIZE - 1 - threadIdx.x]; // early_write
        if (mended)
            __syncthreads();
    }
    out[threadIdx.x] = sum;
}

__device__ int visits;

template <bool mended> __global__ void plain_update()
{
    if (threadIdx.x == 0 && mended)
        atomicAdd(&visits, 1);
    else if (threadIdx.x == 0)
        visits++; // plain_update
}

template <bool mended> __global__ void plain_reset(int *out)
{
    if (blockIdx.x == 0 && threadIdx.x == 0 && !mended)
        out[0] = 7;    // plain_reset
    atomicAdd(out, 1); // plain_reset
}

template <bool mended> __global__ void in_place(int *out)
{
    const unsigned own = blockIdx.x * 64 + threadIdx.x;
    const int neighbour = out[(own + 1) % SIZE];    // in_place
    out[mended ? SIZE + own : own] = neighbour + 1; // in_place
}

template <bool mended> __global__ void no_fence(int *out)
{
    int *const flag = out + SIZE;
    if (threadIdx.x != 0)
        return;
    if (blockIdx.x == 0) {
        out[0] = 42; // no_fence
        if (mended)
            __threadfence();
        atomicExch(flag, 1);
    } else {
        while (atomicAdd(flag, 0) == 0)
            continue;
        if (mended)
            __threadfence();
        out[1] = *(volatile int *)out + 1; // no_fence
    }
}

__global__ void produce(int *out)
{
    out[threadIdx.x] = threadIdx.x + 1; // no_event early_copy
}

__global__ void consume(int *out)
{
    const int given = out[threadIdx.x]; // no_event
    out[SIZE + threadIdx.x] = given;
}

template <bool mended> __global__ void no_wait(int *out)
{
    __shared__ int staged[SIZE];
    staged[threadIdx.x] = threadIdx.x;
    __syncthreads();
    int value;
    const auto place = (__attribute__((address_space(3))) int *)&staged[threadIdx.x];
    asm volatile("ds_read_b32 %0, %1" : "=v"(value) : "v"(place) : "memory"); // no_wait
    if (mended)
        asm volatile("s_waitcnt lgkmcnt(0)" : "+v"(value));
    out[threadIdx.x] = value; // no_wait
}

template <bool mended> __global__ void wrong_count(int *out)
{
    int first, second;
    int *const place = out + threadIdx.x;
    asm volatile("global_load_dword %0, %1, off" : "=v"(first) : "v"(place));
    asm volatile("global_load_dword %0, %1, off" : "=v"(second) : "v"(place)); // wrong_count
    asm volatile("s_waitcnt vmcnt(%2)" : "+v"(first), "+v"(second) : "n"(mended ? 0 : 1));
    *place = first + second; // wrong_count
}

// Scalar loads return in any order, so only a count of 0 tells that one has.
template <bool mended> __global__ void any_order(int *out)
{
    int first, second;
    asm volatile("s_load_dword %0, %1, 0" : "=&s"(first) : "s"(out)); // any_order
    asm volatile("s_load_dword %0, %1, 4" : "=&s"(second) : "s"(out));
    asm volatile("s_waitcnt lgkmcnt(%1)" : "+s"(first) : "n"(mended ? 0 : 1));
    asm volatile("s_add_u32 %0, %0, 1" : "+s"(first) : : "scc"); // any_order
    asm volatile("s_waitcnt lgkmcnt(0)" : "+s"(second));
    out[SIZE + threadIdx.x] = first + second;
}

template <bool mended> __global__ void early_lds(int *out)
{
    __shared__ int staged[64];
    int *const from = out + threadIdx.x;
    const auto to = (__attribute__((address_space(3))) int *)staged;
    asm volatile("s_mov_b32 m0, %0\n s_nop 0" : : "s"(to));
    asm volatile("global_load_dword %0, off lds" : : "v"(from) : "memory"); // early_lds
    if (mended)
        asm volatile("s_waitcnt vmcnt(0)" : : : "memory");
    out[SIZE + threadIdx.x] = staged[threadIdx.x]; // early_lds
}

__global__ void accumulate(int *sums)
{
    sums[threadIdx.x] += threadIdx.x; // no_memset
}

template <bool mended> __global__ void stale_index(int *out, unsigned count)
{
    __shared__ int places[SIZE];
    if (threadIdx.x < count || mended)
        places[threadIdx.x] = threadIdx.x;
    __syncthreads();
    const int place = places[SIZE - 1 - threadIdx.x]; // stale_index
    atomicAdd(&out[place % SIZE], 1);                 // stale_index
}

template <bool mended> __global__ void stale_branch(int *out, int count)
{
    volatile int seen[100];
    for (int i = 0; i < count + mended; i++)
        seen[i] = i;
    if (seen[count] > 5) // stale_branch
        out[threadIdx.x] = 1;
}

// No bug: what was never written is read, but only selected away or copied as padding.
struct Padded {
    char tag;
    int value;
};

__global__ void harmless(int *out, unsigned count)
{
    __shared__ int terms[SIZE];
    __shared__ Padded records[SIZE];
    if (threadIdx.x < count)
        terms[threadIdx.x] = 1;
    records[threadIdx.x].tag = 1;
    records[threadIdx.x].value = 2;
    __syncthreads();
    const int term = *(volatile int *)&terms[threadIdx.x];
    Padded record = records[SIZE - 1 - threadIdx.x];
    record.value += threadIdx.x < count ? term : 0;
    reinterpret_cast<Padded *>(out)[threadIdx.x] = record;
}

__global__ void overrun(int *out)
{
    atomicAdd(out + 2 * SIZE, 1); // overrun
}

__global__ void hang(int *out)
{
    while (threadIdx.x == 64 && atomicAdd(out, 0) == 0) // hang
        continue;
    __syncthreads(); // hang
    out[threadIdx.x] = 1;
}

template <bool mended> void run(const char *name)
{
    const auto is = [name](const char *other) { return strcmp(name, other) == 0; };
    int *out, host[2 * SIZE];
    hipStream_t first, second;
    hipEvent_t done;
    hipStreamCreate(&first);
    hipStreamCreate(&second);
    hipEventCreate(&done);
    hipMalloc(&out, sizeof host); // allocation
    if (mended || !is("no_memset"))
        hipMemset(out, 0, sizeof host);

    if (is("early_read") || is("race_and_fault") || is("race_and_hang"))
        early_read<mended><<<1, SIZE>>>(out);
    if (is("early_write"))
        early_write<mended><<<1, SIZE>>>(out, 3);
    if (is("plain_update"))
        plain_update<mended><<<40, 64>>>();
    if (is("plain_reset"))
        plain_reset<mended><<<2, 64>>>(out);
    if (is("in_place"))
        in_place<mended><<<2, 64>>>(out);
    if (is("no_fence"))
        no_fence<mended><<<2, 64>>>(out);
    if (is("no_event") || is("early_copy")) {
        produce<<<1, SIZE, 0, first>>>(out);
        hipEventRecord(done, first);
        if (mended)
            hipStreamWaitEvent(second, done, 0);
        if (is("no_event"))
            consume<<<1, SIZE, 0, second>>>(out);
        else
            hipMemcpyAsync(host, out, sizeof host, hipMemcpyDeviceToHost, second); // early_copy
    }
    if (is("no_wait"))
        no_wait<mended><<<1, SIZE>>>(out);
    if (is("wrong_count"))
        wrong_count<mended><<<1, SIZE>>>(out);
    if (is("any_order"))
        any_order<mended><<<1, 64>>>(out);
    if (is("early_lds"))
        early_lds<mended><<<1, 64>>>(out);
    if (is("no_memset"))
        accumulate<<<1, SIZE>>>(out);
    if (is("stale_index"))
        stale_index<mended><<<1, SIZE>>>(out, 100);
    if (is("stale_branch"))
        stale_branch<mended><<<1, SIZE>>>(out, 50);
    if (is("harmless"))
        harmless<<<1, SIZE>>>(out, 100);
    if (is("race_and_fault"))
        overrun<<<1, 1>>>(out);
    if (is("race_and_hang"))
        hang<<<1, 2 * SIZE>>>(out + SIZE);
    hipMemcpy(host, out, sizeof host, hipMemcpyDeviceToHost);
}

int main(int count, char **words)
{
    (count > 2 ? run<true> : run<false>)(words[1]);
}
