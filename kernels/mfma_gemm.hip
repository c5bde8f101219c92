// C = A B for row-major matrices, on the matrix cores: A is m by k, B is k by n. Each workgroup is
// one wave of 64 and computes a 16x16 tile of C. The grid is ceil(n / 16) by ceil(m / 16).
#include <hip/hip_runtime.h>

constexpr int TILE = 16, DEPTH = 4;
using Float4 = float __attribute__((ext_vector_type(4)));

extern "C" __global__ void mfma_gemm(const float *a, const float *b, float *c, int m, int n, int k)
{
    // A lane supplies one element of A's tile and one of B's, and gets four rows of one column.
    const int along = threadIdx.x % TILE, group = threadIdx.x / TILE;
    const int top = blockIdx.y * TILE, row = top + along, column = blockIdx.x * TILE + along;

    Float4 sums = 0;
    for (int base = 0; base < k; base += DEPTH) {
        const int l = base + group;
        const float left = row < m && l < k ? a[row * k + l] : 0;
        const float right = l < k && column < n ? b[l * n + column] : 0;
        sums = __builtin_amdgcn_mfma_f32_16x16x4f32(left, right, sums, 0, 0, 0);
    }
    for (int i = 0; i < 4; i++)
        if (top + 4 * group + i < m && column < n)
            c[(top + 4 * group + i) * n + column] = sums[i];
}
