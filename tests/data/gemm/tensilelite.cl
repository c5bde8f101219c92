/* One f16 GEMM kernel of layout NN in TensileLite's convention, which ignores the argument that
 * -DFLAW chooses. With -DSTREAMK its workgroups share the rounds of the tiles, which are 8 x 8 x 4.
 * Names that have a space in the metadata have two underscores here. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

enum { SOUND, NO_BIAS, NO_BIAS_TYPE, NO_SCALE, NO_ACTIVATION, NO_STRIDE, NO_BATCH, NO_PARTIALS };
enum { HALF = 4, RELU = 5, ITEMS = 64, DEPTH = 4 };

typedef unsigned int uint;

static uint divided(uint dividend, uint multiplier, uint shift)
{
    const unsigned long high = (unsigned long)dividend * multiplier >> 32;
    return (high + (shift >> 31 ? dividend : 0)) >> (shift & 63);
}

kernel void NAME(uint Gemm__info, uint kernel__info0, uint kernel__info1, uint numWG,
                 uint SizesFree0, uint SizesFree1, uint SizesFree2, uint SizesSum0, global half *D,
                 global const half *C, global const half *A, global const half *B,
#ifdef STREAMK
                 global float *AddressWS, global uint *AddressFlags, uint ItersPerTile,
                 uint MagicNumberItersPerTile, uint MagicShiftItersPerTile, uint TotalIters,
                 uint SKItersPerWG, uint skGrid, uint skTiles,
#endif
                 uint strideD0, uint strideD1, uint strideC0, uint strideC1, uint strideA0,
                 uint strideA1, uint strideB0, uint strideB1, float alpha, float beta,
                 global const float *AddressScaleAlphaVec, global const void *bias, uint biasType,
                 uint StrideBias, float activationAlpha, float activationBeta, uint activationType)
{
    const uint group = __builtin_amdgcn_workgroup_id_x();
    const uint item = __builtin_amdgcn_workitem_id_x();
    const uint down = (SizesFree0 + 7) / 8;
    const uint plane = down * ((SizesFree1 + 7) / 8);
#ifdef STREAMK
    /* Whole tiles come first, and then a share of the last skTiles. */
    const uint rounds = ItersPerTile;
    const uint whole = TotalIters - skTiles * rounds;
    const uint extra = skTiles * rounds - SKItersPerWG * skGrid;
#define SHARE(group) (whole + (group) * SKItersPerWG + ((group) < extra ? (group) : extra))
    uint at = whole > 0 ? group * rounds : SHARE(group);
    const uint end = SHARE(group + 1);
#else
    const uint rounds = (SizesSum0 + DEPTH - 1) / DEPTH;
    uint at = group * rounds;
    const uint end = at + rounds;
#endif
    while (at < end) {
#ifdef STREAMK
        const uint tile = divided(at, MagicNumberItersPerTile, MagicShiftItersPerTile);
#else
        const uint tile = group;
#endif
        const uint stop = (tile + 1) * rounds < end ? (tile + 1) * rounds : end;
        const uint i = tile % down * 8 + item % 8;
        const uint j = tile % plane / down * 8 + item / 8;
        const uint batch = tile / plane;
        const bool inside = i < SizesFree0 && j < SizesFree1;
        const bool owns = at == tile * rounds;
        float sum = 0;
        for (uint l = (at - tile * rounds) * DEPTH;
             inside && l < (stop - tile * rounds) * DEPTH && l < SizesSum0; l++)
            sum += (float)A[batch * strideA1 + l * (FLAW == NO_STRIDE ? SizesFree0 : strideA0) + i] *
                   B[(FLAW == NO_BATCH ? 0 : batch) * strideB1 + j * strideB0 + l];
#ifdef STREAMK
        if (!owns) {
            AddressWS[group * ITEMS + item] = sum;
            __atomic_store_n(AddressFlags + group, 1, __ATOMIC_RELEASE);
        }
        for (uint other = group + 1; owns && stop == end && SHARE(other) < (tile + 1) * rounds;
             other++) {
            while (!__atomic_load_n(AddressFlags + other, __ATOMIC_ACQUIRE))
                __builtin_amdgcn_s_sleep(1);
            sum += FLAW == NO_PARTIALS ? 0 : AddressWS[other * ITEMS + item];
        }
        at = at >= whole ? stop : at + skGrid * rounds < whole ? at + skGrid * rounds : SHARE(group);
#else
        at = stop;
#endif
        if (!owns || !inside)
            continue;
        float result = alpha * (FLAW == NO_SCALE ? 1 : AddressScaleAlphaVec[i]) * sum +
                       beta * C[batch * strideC1 + j * strideC0 + i];
        if (FLAW != NO_BIAS)
            result += biasType == HALF && FLAW != NO_BIAS_TYPE ? ((global const half *)bias)[i]
                                                               : ((global const float *)bias)[i / 2];
        if (activationType == RELU && FLAW != NO_ACTIVATION && result < 0)
            result = 0;
        D[batch * strideD1 + j * strideD0 + i] = result;
    }
}
