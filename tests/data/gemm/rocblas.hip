// Features: arrays (an address for each matrix of the batch) and narrow (sums in f16).
#define ROCBLAS_BETA_FEATURES_API
#define ROCBLAS_NO_DEPRECATED_WARNINGS
#include "oracle.hpp"

#include <rocblas/rocblas.h>

#include <vector>

static rocblas_datatype type_of(char letter)
{
    return std::map<char, rocblas_datatype>{
        {'S', rocblas_datatype_f32_r}, {'D', rocblas_datatype_f64_r},
        {'H', rocblas_datatype_f16_r}, {'B', rocblas_datatype_bf16_r},
        {'8', rocblas_datatype_i8_r},  {'I', rocblas_datatype_i32_r}}
        .at(letter);
}

// Only the arguments matter here, so each matrix of the batch is the first.
static void *array_of(const char *name, const Matrix &matrix, int batch)
{
    const std::vector<void *> addresses(batch, matrix.memory);
    void *const array = buffer(name, sizeof(void *) * batch);
    CHECK(hipMemcpy(array, addresses.data(), sizeof(void *) * batch, hipMemcpyHostToDevice));
    return array;
}

int main(int, char **words)
{
    Problem p(words);
    printed_kernels = p.pattern;
    const bool integers = p.types[0] == 'I';
    const rocblas_datatype in = type_of(p.types[integers]), out = type_of(p.types.back());
    const rocblas_datatype compute =
        integers || p.types[0] == 'D' || p.has("narrow") ? out : rocblas_datatype_f32_r;
    const rocblas_operation a = p.a_turned ? rocblas_operation_transpose : rocblas_operation_none;
    const rocblas_operation b = p.b_turned ? rocblas_operation_transpose : rocblas_operation_none;
    void *const as = array_of("A[]", p.a, p.batch), *const bs = array_of("B[]", p.b, p.batch);
    void *const cs = array_of("C[]", p.c, p.batch), *const ds = array_of("D[]", p.d, p.batch);
    rocblas_handle handle;
    CHECK(rocblas_create_handle(&handle));
    CHECK(rocblas_set_atomics_mode(handle, rocblas_atomics_allowed));

#define STRIDED                                                                                    \
    handle, a, b, p.m, p.n, p.k, &p.alpha, p.a.memory, in, p.a.leading, p.a.stride, p.b.memory,    \
        in, p.b.leading, p.b.stride, &p.beta, p.c.memory, out, p.c.leading, p.c.stride,            \
        p.d.memory, out, p.d.leading, p.d.stride, p.batch, compute,                                \
        rocblas_gemm_algo_solution_index
#define ARRAYS                                                                                     \
    handle, a, b, p.m, p.n, p.k, &p.alpha, as, in, p.a.leading, bs, in, p.b.leading, &p.beta, cs,  \
        out, p.c.leading, ds, out, p.d.leading, p.batch, compute, rocblas_gemm_algo_solution_index

    std::vector<int> solutions(1 << 16);
    int count = solutions.size();
    CHECK(
        p.has("arrays")
            ? rocblas_gemm_batched_ex_get_solutions(ARRAYS, 0, solutions.data(), &count)
            : rocblas_gemm_strided_batched_ex_get_solutions(STRIDED, 0, solutions.data(), &count));
    for (int i = 0; i < count && solutions[i] != 0 && printed < KERNELS_WANTED; i++)
        CHECK(p.has("arrays") ? rocblas_gemm_batched_ex(ARRAYS, solutions[i], 0)
                              : (rocblas_gemm_strided_batched_ex)(STRIDED, solutions[i], 0));
    CHECK(hipDeviceSynchronize());
}
