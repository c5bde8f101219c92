// A program for the tests of checks. Its first argument chooses how it behaves.
#include "kernels.hip"

#include <cstdio>
#include <cstdlib>
#include <string>

static int sum_of_ones()
{
    int *memory = nullptr;
    int ones[64] = {};
    (void)hipMalloc(&memory, sizeof ones);
    store_one<<<1, 64>>>(memory);
    (void)hipMemcpy(ones, memory, sizeof ones, hipMemcpyDeviceToHost);
    int sum = 0;
    for (const int one : ones)
        sum += one;
    return sum;
}

int main(int count, char **words)
{
    const std::string mode = count > 1 ? words[1] : "sum";
    int devices = 0;
    hipModule_t module;
    if (mode == "sum")
        printf("sum %d\n", sum_of_ones());
    else if (mode == "null")
        store_one<<<1, 64>>>(nullptr);
    else if (mode == "trap")
        trap<<<1, 1>>>();
    else if (mode == "undecodable")
        undecodable<<<1, 1>>>();
    else if (mode == "halt")
        halt<<<1, 1>>>();
    else if (mode == "careless")
        store_one<<<1, 4096>>>(nullptr); // the block is too large, and nobody looks at the error
    else if (mode == "load")
        (void)hipModuleLoad(&module, words[2]);
    else if (mode == "cope")
        puts(hipGetDeviceCount(&devices) == hipErrorNoDevice ? "no device" : "a device");
    else if (mode == "tune" && (hipGetDeviceCount(&devices) != hipSuccess || devices == 0))
        abort();
    (void)hipDeviceSynchronize();
    return 0;
}
