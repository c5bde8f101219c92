// What the lanes of a wave do together.

// RDNA 3 shuffles a wave of 64 by halves.
#if RDNA == 11
#define REACH 32
#else
#define REACH LANES
#endif

struct Exchange {
    unsigned picked, up, down, butterfly, tile_sum, first, row_shifted, swizzled;
    double wide;
    unsigned long long ballot;
    int all, any;
};

__global__ void exchange(Exchange *results)
{
    const unsigned i = threadIdx.x, own = scramble(i);
    Exchange &result = results[i];
    result.picked = __shfl(own, i * 7 % REACH, REACH);
    result.up = __shfl_up(own, 3, 16);
    result.down = __shfl_down(own, 5, REACH);
    result.butterfly = own;
    for (int mask = REACH / 2; mask > 0; mask /= 2)
        result.butterfly += __shfl_xor(result.butterfly, mask);
    result.wide = __shfl_xor(own * 0x1p20 + i, 1);
    result.row_shifted = __builtin_amdgcn_update_dpp(7, own, 0x112, 0xf, 0xf, false);
    result.swizzled = __builtin_amdgcn_ds_swizzle(own, 0x101f);

    namespace groups = cooperative_groups;
    const auto tile = groups::tiled_partition<8>(groups::this_thread_block());
    result.tile_sum = i;
    for (int reach = 4; reach > 0; reach /= 2)
        result.tile_sum += tile.shfl_xor(result.tile_sum, reach);

    if (i % LANES >= 10) {
        result.first = __builtin_amdgcn_readfirstlane(own);
        result.ballot = __ballot(own & 1);
        result.all = __all(i % LANES >= 10);
        result.any = __any(i % LANES < 10);
    }
}

TEST(lanes_exchange_values_and_vote)
{
    Exchange *results = shared<Exchange>(128);
    exchange<<<1, 128>>>(results);
    FINISH();
    for (unsigned i = 0; i < 128; i++) {
        const Exchange &found = results[i];
        const unsigned lane = i % LANES, wave = i - lane;
        unsigned sum = 0;
        unsigned long long ballot = 0;
        for (unsigned other = 0; other < LANES; other++) {
            sum += other < REACH ? scramble(i - i % REACH + other) : 0;
            ballot |= (other >= 10 && scramble(wave + other) & 1 ? 1ull : 0) << other;
        }
        EQUAL(found.picked, scramble(i - i % REACH + i * 7 % REACH));
        EQUAL(found.up, scramble(i % 16 >= 3 ? i - 3 : i));
        EQUAL(found.down, scramble(i % REACH + 5 < REACH ? i + 5 : i));
        EQUAL(found.butterfly, sum);
        EQUAL(found.wide, scramble(i ^ 1) * 0x1p20 + (i ^ 1));
        EQUAL(found.row_shifted, i % 16 >= 2 ? scramble(i - 2) : 7);
        EQUAL(found.swizzled, scramble(i ^ 4));
        EQUAL(found.tile_sum, i / 8 * 64 + 28);
        EQUAL(found.first, lane >= 10 ? scramble(wave + 10) : 0);
        EQUAL(found.ballot, lane >= 10 ? ballot : 0);
        EXPECT(found.all == (lane >= 10) && !found.any);
    }
}

__global__ void compact(unsigned *kept, unsigned *count)
{
    const bool keeps = scramble(threadIdx.x) % 3 == 0;
    const unsigned long long keepers = __ballot(keeps);
    if (keeps)
        kept[__popcll(keepers & ((1ull << __lane_id()) - 1))] = threadIdx.x;
    *count = __popcll(keepers);
}

TEST(a_short_wave_has_no_votes_from_absent_lanes)
{
    unsigned *kept = shared<unsigned>(64), *count = shared<unsigned>(), wanted = 0;
    compact<<<1, LANES - 23>>>(kept, count);
    FINISH();
    for (unsigned i = 0; i < LANES - 23; i++)
        if (scramble(i) % 3 == 0)
            EQUAL(kept[wanted++], i);
    EQUAL(*count, wanted);
}
