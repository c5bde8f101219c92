// Loading code objects, and each way to launch from one.
#include <hip/hip_ext.h>

static hipFunction_t scale_of(hipModule_t module)
{
    hipFunction_t function;
    OK(hipModuleGetFunction(&function, module, "scale"));
    return function;
}

TEST(a_module_from_a_file_is_launched_with_a_list_of_arguments)
{
    hipModule_t module;
    hipFunction_t absent;
    OK(hipModuleLoad(&module, "module.hsaco"));
    EQUAL(hipModuleGetFunction(&absent, module, "absent"), hipErrorNotFound);

    void *bias;
    size_t size;
    int value = 1000;
    OK(hipModuleGetGlobal(&bias, &size, module, "bias"));
    OK(hipMemcpyHtoD(bias, &value, size));

    char factor = 3;
    int *items = shared<int>(96);
    double offset = 10.5;
    void *arguments[] = {&factor, &items, &offset};
    OK(hipModuleLaunchKernel(scale_of(module), 3, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
    OK(hipModuleUnload(module));
    for (int i = 0; i < 96; i++)
        EQUAL(items[i], 3 * i + 1010);
}

TEST(a_module_from_memory_runs_a_ragged_grid_with_packed_arguments)
{
    std::vector<char> image(1 << 20);
    EXPECT(std::fread(image.data(), 1, image.size(), std::fopen("module.hsaco", "rb")) > 0);
    hipModule_t module;
    OK(hipModuleLoadData(&module, image.data()));
    std::fill(image.begin(), image.end(), 0);

    struct {
        char factor;
        int *items;
        double offset;
    } packed = {0, shared<int>(256), 1};
    size_t size = sizeof packed;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     HIP_LAUNCH_PARAM_END};
    OK(hipExtModuleLaunchKernel(scale_of(module), 150, 1, 1, 100, 1, 1, 0, nullptr, nullptr, extra,
                                nullptr, nullptr, 0));
    void *counter;
    int work_items = 0;
    OK(hipModuleGetGlobal(&counter, &size, module, "work_items"));
    OK(hipMemcpyDtoH(&work_items, counter, size));
    EQUAL(work_items, 150);
    EQUAL(packed.items[99], 6);
}

TEST(a_module_that_is_absent_or_no_code_has_its_error)
{
    hipModule_t module;
    EQUAL(hipModuleLoad(&module, "absent.hsaco"), hipErrorFileNotFound);
    EQUAL(hipModuleLoad(&module, "/proc/self/exe"), hipErrorInvalidImage);
}

TEST(a_kernel_of_the_program_is_launched_by_its_address)
{
    int *item = shared<int>(), amount = 4;
    void *arguments[] = {&item, &amount};
    hipEvent_t start, stop;
    OK(hipEventCreate(&start));
    OK(hipEventCreate(&stop));
    OK(hipLaunchKernel(reinterpret_cast<const void *>(add), 1, 1, arguments, 0, nullptr));
    hipExtLaunchKernelGGL(multiply, 1, 1, 0, nullptr, start, stop, 0, item, 5);
    OK(hipEventSynchronize(stop));
    EQUAL(*item, 20);
}

TEST(the_older_launch_and_the_one_for_several_devices_run_a_kernel)
{
    int *item = shared<int>(), amount = 4;
    void *arguments[] = {&item, &amount};
    EQUAL(hipLaunchByPtr(reinterpret_cast<const void *>(add)), hipErrorMissingConfiguration);
    OK(hipConfigureCall(1, 1));
    OK(hipSetupArgument(&item, sizeof item, 0));
    OK(hipSetupArgument(&amount, sizeof amount, sizeof item));
    OK(hipLaunchByPtr(reinterpret_cast<const void *>(add)));
    hipLaunchParams launch = {reinterpret_cast<void *>(multiply), 1, 1, arguments, 0, new_stream()};
    OK(hipExtLaunchMultiKernelMultiDevice(&launch, 1, 0));
    OK(hipLaunchCooperativeKernelMultiDevice(&launch, 1, 0));
    OK(hipDeviceSynchronize());
    EQUAL(*item, 64);
    EQUAL(hipLaunchCooperativeKernelMultiDevice(&launch, 2, 0), hipErrorInvalidValue);
}
