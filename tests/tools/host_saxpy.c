/* Writes the y that the saxpy check of manifests/rocblas-gemm.yaml must produce, with none of the
 * product's code. Doubling is exact, so a fused multiply-add gives the same bits. */
#include <stdint.h>
#include <stdio.h>

static float draw(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (float)((z ^ z >> 31) >> 40) * 0x1p-24F;
}

int main(void)
{
    uint64_t x_state = 1;
    uint64_t y_state = 2;
    for (int i = 0; i < 1000; i++) {
        const float y = 2.0F * draw(&x_state) + draw(&y_state);
        fwrite(&y, sizeof y, 1, stdout);
    }
}
