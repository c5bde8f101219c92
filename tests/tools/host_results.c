/* Writes a buffer that a check of manifests/ must produce, with none of the product's code.
 *
 *   host_results saxpy|gemm|reduce */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t draw(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static void draw_floats(float *items, int count, uint64_t seed)
{
    for (int i = 0; i < count; i++)
        items[i] = (float)(draw(&seed) >> 40) * 0x1p-24F;
}

/* Doubling is exact, so a fused multiply-add gives the same bits. */
static void saxpy(void)
{
    enum { COUNT = 1000 };
    float x[COUNT];
    float y[COUNT];
    draw_floats(x, COUNT, 1);
    draw_floats(y, COUNT, 2);
    for (int i = 0; i < COUNT; i++)
        y[i] += 2 * x[i];
    fwrite(y, sizeof y, 1, stdout);
}

static void gemm(void)
{
    enum { M = 70, N = 40, K = 45 };
    float a[M * K];
    float b[K * N];
    draw_floats(a, M * K, 1);
    draw_floats(b, K * N, 2);
    for (int i = 0; i < M * N; i++) {
        double sum = 0;
        for (int l = 0; l < K; l++)
            sum += (double)a[i / N * K + l] * b[l * N + i % N];
        fwrite(&(float){(float)sum}, sizeof(float), 1, stdout);
    }
}

static void reduce(void)
{
    uint64_t state = 3;
    uint64_t total = 0;
    for (int i = 0; i < 1000003; i++)
        total += (uint32_t)draw(&state);
    fwrite(&total, sizeof total, 1, stdout);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*write)(void);
    } results[] = {{"saxpy", saxpy}, {"gemm", gemm}, {"reduce", reduce}};
    for (size_t i = 0; count == 2 && i < sizeof results / sizeof *results; i++) {
        if (strcmp(words[1], results[i].name) == 0) {
            results[i].write();
            return 0;
        }
    }
    fputs("usage: host_results saxpy|gemm|reduce\n", stderr);
    return 2;
}
