// C = A B for row-major matrices: A is m by k, B is k by n. Each 16x16 workgroup computes one
// tile of C, and stages the tiles of A and B in LDS. The grid is ceil(n / 16) by ceil(m / 16).
#include <hip/hip_runtime.h>

constexpr int TILE = 16;

extern "C" __global__ void sgemm(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

    float sum = 0;
    for (int base = 0; base < k; base += TILE) {
        a_tile[y][x] = row < m && base + x < k ? a[row * k + base + x] : 0;
        b_tile[y][x] = base + y < k && column < n ? b[(base + y) * n + column] : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}
