// Features: bias, scale, relu, dense (no gaps between columns), split (sums in three parts) and
// abcd (a scale for each matrix).
#include "oracle.hpp"

#include <hipblaslt/hipblaslt-ext.hpp>

using namespace hipblaslt_ext;

static hipDataType type_of(char letter)
{
    return std::map<char, hipDataType>{{'S', HIP_R_32F},    {'D', HIP_R_64F}, {'H', HIP_R_16F},
                                       {'B', HIP_R_16BF},   {'8', HIP_R_8I},  {'I', HIP_R_32I},
                                       {'F', HIP_R_8F_E4M3}}
        .at(letter);
}

static hipblasLtMatrixLayout_t layout_of(const Problem &p, const Matrix &matrix, hipDataType type)
{
    hipblasLtMatrixLayout_t layout;
    const int64_t stride = matrix.stride;
    CHECK(hipblasLtMatrixLayoutCreate(&layout, type, matrix.rows, matrix.columns, matrix.leading));
    CHECK(hipblasLtMatrixLayoutSetAttribute(layout, HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &p.batch,
                                            sizeof p.batch));
    CHECK(hipblasLtMatrixLayoutSetAttribute(layout, HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                            &stride, sizeof stride));
    return layout;
}

int main(int, char **words)
{
    Problem p(words);
    const bool integers = p.types[0] == 'I';
    const hipDataType in = type_of(p.types[integers]), out = type_of(p.types.back());
    const hipblasComputeType_t compute = integers          ? HIPBLAS_COMPUTE_32I
                                         : in == HIP_R_64F ? HIPBLAS_COMPUTE_64F
                                                           : HIPBLAS_COMPUTE_32F;
    const hipblasOperation_t a = p.a_turned ? HIPBLAS_OP_T : HIPBLAS_OP_N;
    const hipblasOperation_t b = p.b_turned ? HIPBLAS_OP_T : HIPBLAS_OP_N;
    hipblasLtHandle_t handle;
    CHECK(hipblasLtCreate(&handle));

    hipblasLtMatmulDesc_t product;
    CHECK(hipblasLtMatmulDescCreate(&product, compute,
                                    integers          ? HIP_R_32I
                                    : in == HIP_R_64F ? in
                                                      : HIP_R_32F));
    const auto set = [&](hipblasLtMatmulDescAttributes_t attribute, auto value) {
        CHECK(hipblasLtMatmulDescSetAttribute(product, attribute, &value, sizeof value));
    };
    set(HIPBLASLT_MATMUL_DESC_TRANSA, a);
    set(HIPBLASLT_MATMUL_DESC_TRANSB, b);
    if (p.has("scale"))
        set(HIPBLASLT_MATMUL_DESC_POINTER_MODE,
            HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
    if (p.has("relu"))
        set(HIPBLASLT_MATMUL_DESC_EPILOGUE,
            p.has("bias") ? HIPBLASLT_EPILOGUE_RELU_BIAS : HIPBLASLT_EPILOGUE_RELU);
    if (p.has("bias")) {
        set(HIPBLASLT_MATMUL_DESC_BIAS_POINTER, buffer("bias", sizeof(double) * p.m));
        set(HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, out);
    }
    if (p.has("abcd")) {
        set(HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER, buffer("scaleA", sizeof(float)));
        set(HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER, buffer("scaleB", sizeof(float)));
        set(HIPBLASLT_MATMUL_DESC_C_SCALE_POINTER, buffer("scaleC", sizeof(float)));
        set(HIPBLASLT_MATMUL_DESC_D_SCALE_POINTER, buffer("scaleD", sizeof(float)));
    }

    const size_t room = 64 << 20;
    void *const workspace = buffer("workspace", room);
    void *const alpha = p.has("scale") ? buffer("scale", sizeof(double) * p.m) : &p.alpha;
    Gemm gemm(handle, product, alpha, p.a.memory, layout_of(p, p.a, in), p.b.memory,
              layout_of(p, p.b, in), &p.beta, p.c.memory, layout_of(p, p.c, out), p.d.memory,
              layout_of(p, p.d, out));
    gemm.setMaxWorkspaceBytes(room);
    GemmTuning tuning;
    tuning.setSplitK(p.has("split") ? 3 : 1);
    tuning.setWgm(8);

    std::vector<hipblasLtMatmulHeuristicResult_t> solutions;
    GemmPreference preference;
    preference.setMaxWorkspaceBytes(room);
    CHECK(p.has("split") ? getAllAlgos(handle, GemmType::HIPBLASLT_GEMM, a, b, in, in, out, out,
                                       compute, solutions)
                         : gemm.algoGetHeuristic(64, preference, solutions));
    for (auto &solution : solutions) {
        size_t needed;
        if (printed == KERNELS_WANTED ||
            (p.has("split") && gemm.isAlgoSupported(solution.algo, tuning, needed)))
            continue;
        CHECK(gemm.initialize(solution.algo, tuning, workspace, false));
        if (fnmatch(p.pattern, gemm.getSolutionName().c_str(), 0) == 0)
            CHECK(gemm.run(0));
    }
    CHECK(hipDeviceSynchronize());
}
