// Grids, LDS, barriers and atomics.
#include <hip/hip_cooperative_groups.h>

__global__ void number_work_items(unsigned *marks)
{
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
    marks[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x] +=
        gridDim.z << 24 | z << 16 | y << 8 | x;
}

TEST(each_work_item_of_a_3d_grid_runs_once)
{
    unsigned *marks = shared<unsigned>(21 * 10 * 12);
    number_work_items<<<dim3(3, 2, 4), dim3(7, 5, 3)>>>(marks);
    FINISH();
    for (unsigned i = 0; i < 21 * 10 * 12; i++)
        EQUAL(marks[i], 4 << 24 | i / 210 << 16 | i / 21 % 10 << 8 | i % 21);
}

__global__ void scan(unsigned long long *items)
{
    __shared__ unsigned char before[3];
    extern __shared__ unsigned long long sums[];
    const unsigned i = threadIdx.x;
    before[i % 3] = 1;
    sums[i] = items[global_index()];
    for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
        __syncthreads();
        const unsigned long long earlier = i >= reach ? sums[i - reach] : 0;
        __syncthreads();
        sums[i] += earlier;
    }
    items[global_index()] = sums[i] * before[(i + 1) % 3];
}

TEST(barriers_order_a_scan_in_dynamic_lds)
{
    for (unsigned size : {1024, 200}) {
        auto *items = shared<unsigned long long>(3 * size);
        for (unsigned i = 0; i < 3 * size; i++)
            items[i] = scramble(i);
        scan<<<3, size, size * sizeof *items>>>(items);
        FINISH();
        unsigned long long sum = 0;
        for (unsigned i = 0; i < 3 * size; i++)
            EQUAL(items[i], sum = (i % size ? sum : 0) + scramble(i));
    }
}

// Unoptimised, the device library may keep a branch that is for another family.
#if defined __OPTIMIZE__ || (__clang_major__ > 15 && !defined RDNA)
__global__ void vote_at_barriers(int *results)
{
    const int count = __syncthreads_count(threadIdx.x % 3 == 0);
    const int all = __syncthreads_and(threadIdx.x < 200);
    const int any = __syncthreads_or(threadIdx.x == 199);
    if (threadIdx.x >= 64)
        return; // waves that have ended do not hold up a barrier
    __syncthreads();
    results[threadIdx.x] = count * 100 + !!all * 10 + !!any;
}

TEST(barriers_count_votes)
{
    int *results = shared<int>(64);
    vote_at_barriers<<<1, 200>>>(results);
    FINISH();
    EQUAL(results[63], 6711);
}
#endif

struct Totals {
    int sum, least, most;
    unsigned ors, ands, xors, wrapping, by_swaps;
    unsigned long long wide;
    float single;
    double precise;
};

__device__ static void contribute(Totals *totals, unsigned i)
{
    const unsigned bits = scramble(i);
    atomicSub(&totals->sum, static_cast<int>(i));
    atomicMin(&totals->least, static_cast<int>(bits));
    atomicMax(&totals->most, static_cast<int>(bits));
    atomicOr(&totals->ors, 1u << i % 29);
    atomicAnd(&totals->ands, ~(1u << i % 13));
    atomicXor(&totals->xors, bits);
    __builtin_amdgcn_atomic_inc32(&totals->wrapping, 99, __ATOMIC_RELAXED, "");
    atomicAdd(&totals->wide, static_cast<unsigned long long>(bits) << 8);
    atomicAdd(&totals->single, 0.5f);
    atomicAdd(&totals->precise, i * 0.25);
    for (unsigned seen = 0, assumed = 1; seen != assumed;)
        assumed = seen, seen = atomicCAS(&totals->by_swaps, assumed, assumed + 3);
}

__global__ void total_globally(Totals *totals)
{
    contribute(totals, global_index());
}

__global__ void total_in_lds(Totals *totals)
{
    __shared__ Totals local;
    if (threadIdx.x == 0)
        local = *totals;
    __syncthreads();
    contribute(&local, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0)
        *totals = local;
}

TEST(atomics_lose_no_update_in_global_memory_or_lds)
{
    Totals *totals = shared<Totals>(2);
    totals[0].ands = totals[1].ands = ~0u;
    total_globally<<<10, 75>>>(totals);
    total_in_lds<<<1, 750>>>(totals + 1);
    FINISH();
    Totals wanted = {};
    for (unsigned i = 0; i < 750; i++) {
        wanted.least = std::min(wanted.least, static_cast<int>(scramble(i)));
        wanted.most = std::max(wanted.most, static_cast<int>(scramble(i)));
        wanted.xors ^= scramble(i);
        wanted.wide += static_cast<unsigned long long>(scramble(i)) << 8;
    }
    for (const Totals &found : {totals[0], totals[1]}) {
        EQUAL(found.sum, -750 * 749 / 2);
        EXPECT(found.least == wanted.least && found.most == wanted.most);
        EXPECT(found.ors == (1u << 29) - 1 && found.ands == ~0u << 13 && found.xors == wanted.xors);
        EXPECT(found.wrapping == 50 && found.by_swaps == 2250 && found.wide == wanted.wide);
        EXPECT(found.single == 375 && found.precise == 750 * 749 / 8.0);
    }
}

// Each workgroup waits for the one with the ticket before its own, as a single-pass scan does.
__global__ void hand_on(unsigned *tickets, volatile unsigned *sums)
{
    const unsigned ticket = atomicAdd(tickets, 1);
    while (sums[ticket] == 0) {
    }
    __threadfence();
    sums[ticket + 1] = sums[ticket] + ticket;
}

TEST(a_workgroup_can_wait_for_an_earlier_one)
{
    unsigned *sums = shared<unsigned>(201);
    sums[0] = 1;
    hand_on<<<200, 1>>>(shared<unsigned>(), sums);
    FINISH();
    EQUAL(sums[200], 1 + 200 * 199 / 2);
}

__global__ void meet(unsigned *arrivals, unsigned *seen)
{
    atomicAdd(arrivals, 1);
    while (__atomic_load_n(arrivals, __ATOMIC_RELAXED) < gridDim.x)
        __builtin_amdgcn_s_sleep(1);
    atomicAdd(seen, 1);
}

TEST(a_persistent_kernel_has_all_the_workgroups_resident_that_its_occupancy_promises)
{
    int units = 0, each = 0;
    OK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
    OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 1, 0));
    unsigned *seen = shared<unsigned>();
    meet<<<units * each, 1>>>(shared<unsigned>(), seen);
    FINISH();
    EXPECT(each >= 16);
    EQUAL(*seen, units * each);
    if (const char *wanted = std::getenv("WANTED_UNITS"))
        EQUAL(units, std::atoi(wanted));
}

// ROCm 5.2's barrier is an instruction that RDNA 4 dropped. Unoptimised, later ones keep it.
#if RDNA < 12 || (HIP_VERSION_MAJOR > 5 && defined __OPTIMIZE__)
__global__ void rotate_across_the_grid(unsigned *items)
{
    const auto grid = cooperative_groups::this_grid();
    const unsigned i = grid.thread_rank();
    for (int round = 0; round < 3; round++) {
        const unsigned next = items[(i + 100) % grid.size()];
        grid.sync();
        items[i] = next;
        grid.sync();
    }
}

TEST(a_cooperative_launch_has_a_barrier_for_the_whole_grid)
{
    unsigned *items = shared<unsigned>(12 * 128);
    for (unsigned i = 0; i < 12 * 128; i++)
        items[i] = i;
    void *arguments[] = {&items};
    OK(hipLaunchCooperativeKernel(rotate_across_the_grid, 12, 128, arguments, 0, nullptr));
    FINISH();
    for (unsigned i = 0; i < 12 * 128; i++)
        EQUAL(items[i], (i + 300) % (12 * 128));
    EQUAL(hipLaunchCooperativeKernel(rotate_across_the_grid, 100000, 128, arguments, 0, nullptr),
          hipErrorCooperativeLaunchTooLarge);
}
#endif
