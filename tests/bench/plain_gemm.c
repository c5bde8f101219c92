/* The CPU device's peer: the plain i-j-k loop over square matrices of the given size. It writes A,
 * B and their product, whose elements are small integers and so exact in any order. */
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    const size_t n = count == 2 ? strtoul(arguments[1], NULL, 10) : 0;
    float *a = n ? calloc(3 * n * n, sizeof *a) : NULL;
    if (!a)
        return 2;
    float *b = a + n * n;
    float *c = b + n * n;
    for (size_t i = 0; i < 2 * n * n; i++)
        a[i] = (float)(i % 7);

    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            float sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
    }
    return fwrite(a, sizeof *a, 3 * n * n, stdout) != 3 * n * n;
}
