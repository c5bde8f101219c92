// Makes the first COUNT odd numbers with saxpy, and prints their sum, which is COUNT squared.
#include "saxpy.hip"

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

static void require(hipError_t status, const char *step)
{
    if (status == hipSuccess)
        return;
    std::fprintf(stderr, "odd_sum: cannot %s: %s\n", step, hipGetErrorName(status));
    std::exit(EXIT_FAILURE);
}

static float *upload(const std::vector<float> &values)
{
    float *copy = nullptr;
    require(hipMalloc(&copy, COUNT * sizeof(float)), "allocate");
    require(hipMemcpy(copy, values.data(), COUNT * sizeof(float), hipMemcpyHostToDevice), "upload");
    return copy;
}

int main()
{
    constexpr int block = 256;
    std::vector<float> values(COUNT, 1.0f);
    float *const y = upload(values);
    std::iota(values.begin(), values.end(), 0.0f);
    float *const x = upload(values);

    hipLaunchKernelGGL(saxpy, (COUNT + block - 1) / block, block, 0, nullptr, 2.0f, x, y, COUNT);
    require(hipGetLastError(), "launch");
    require(hipMemcpy(values.data(), y, COUNT * sizeof(float), hipMemcpyDeviceToHost), "download");
    require(hipFree(x), "free");
    require(hipFree(y), "free");

    std::printf("the first %d odd numbers add up to %.0f\n", COUNT,
                std::accumulate(values.begin(), values.end(), 0.0));
}
