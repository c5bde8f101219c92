/* One GEMM kernel in Tensile's convention, with the flaw that -DFLAW chooses. It is OpenCL C since
 * that keeps the names of arguments in the metadata. A tile is 8 x 8. */
enum { SOUND, WRONG_LAYOUT, WRITES_NOTHING, NO_BETA, NO_ALPHA, SKIPS_A_CORNER, WRITES_PAST_D };
enum { WRITES_IN_A_GAP = WRITES_PAST_D + 1 };

typedef unsigned int uint;
typedef unsigned long ulong;

#ifndef EXTRA
#define EXTRA padding
#endif

kernel void NAME(ulong sizeC, global float *D, global const float *C, global const float *A,
                 global const float *B, float alpha, float beta, uint strideD0, uint strideC0,
                 uint strideA0, uint strideB0, uint SizesFree0, uint SizesFree1, uint SizesSum0,
                 uint EXTRA)
{
    const uint i = __builtin_amdgcn_workgroup_id_x() * 8 + __builtin_amdgcn_workitem_id_x() % 8;
    const uint j = __builtin_amdgcn_workgroup_id_y() * 8 + __builtin_amdgcn_workitem_id_x() / 8;
    if (FLAW == WRITES_IN_A_GAP)
        D[SizesFree0] = 1;
    if (i >= SizesFree0 || j >= SizesFree1 || FLAW == WRITES_NOTHING)
        return;
    if (FLAW == SKIPS_A_CORNER && i + 1 == SizesFree0 && j + 1 == SizesFree1)
        return;

    const bool b_transposed = TRANSPOSE_B != (FLAW == WRONG_LAYOUT);
    float sum = 0;
    for (uint l = 0; l < SizesSum0; l++)
        sum += A[TRANSPOSE_A ? i * strideA0 + l : l * strideA0 + i] *
               B[b_transposed ? l * strideB0 + j : j * strideB0 + l];
    D[j * strideD0 + i + (FLAW == WRITES_PAST_D)] =
        (FLAW == NO_ALPHA ? sum : alpha * sum) + (FLAW == NO_BETA ? 0 : beta * C[j * strideC0 + i]);
}
