// The device, its properties, and errors.
#include <thread>

static int attribute(hipDeviceAttribute_t which)
{
    int value = -1;
    OK(hipDeviceGetAttribute(&value, which, 0));
    return value;
}

TEST(there_is_one_device)
{
    int count = 0, device = -1, can = -1;
    OK(hipInit(0));
    OK(hipGetDeviceCount(&count));
    EQUAL(count, 1);
    OK(hipSetDevice(0));
    OK(hipGetDevice(&device));
    EQUAL(device, 0);
    EQUAL(hipSetDevice(1), hipErrorInvalidDevice);
    OK(hipDeviceCanAccessPeer(&can, 0, 0));
    EQUAL(can, 0);
}

TEST(properties_and_attributes_agree_in_the_layout_of_the_header)
{
    hipDeviceProp_t all;
    OK(hipGetDeviceProperties(&all, 0));
    EXPECT(!std::strncmp(all.gcnArchName, std::getenv("FIXTURE_DEVICE_TARGET"), 6));
    EQUAL(all.warpSize, LANES);
    EQUAL(all.major, all.gcnArchName[3] == '9' ? 9 : 10 + all.gcnArchName[4] - '0');
    EQUAL(all.maxThreadsPerBlock, 1024);
    EXPECT(all.arch.hasDoubles && all.arch.hasWarpShuffle && all.arch.has3dGrid);
    EXPECT(all.managedMemory && all.cooperativeLaunch && all.canMapHostMemory);
    EQUAL(attribute(hipDeviceAttributeWarpSize), all.warpSize);
    EQUAL(attribute(hipDeviceAttributeComputeCapabilityMajor), all.major);
    EQUAL(attribute(hipDeviceAttributeComputeCapabilityMinor), all.minor);
    EQUAL(attribute(hipDeviceAttributeMaxThreadsPerBlock), all.maxThreadsPerBlock);
    EQUAL(attribute(hipDeviceAttributeMaxBlockDimZ), all.maxThreadsDim[2]);
    EQUAL(attribute(hipDeviceAttributeMaxGridDimX), all.maxGridSize[0]);
    EQUAL(attribute(hipDeviceAttributeMultiprocessorCount), all.multiProcessorCount);
    EQUAL(attribute(hipDeviceAttributeMaxThreadsPerMultiProcessor),
          all.maxThreadsPerMultiProcessor);
    EQUAL(attribute(hipDeviceAttributeMaxSharedMemoryPerBlock), all.sharedMemPerBlock);
    EQUAL(attribute(hipDeviceAttributeMaxSharedMemoryPerMultiprocessor),
          all.maxSharedMemoryPerMultiProcessor);
    EQUAL(attribute(hipDeviceAttributeMaxRegistersPerBlock), all.regsPerBlock);
    EQUAL(attribute(hipDeviceAttributeClockRate), all.clockRate);
    EQUAL(attribute(hipDeviceAttributeMemoryBusWidth), all.memoryBusWidth);
    EQUAL(attribute(hipDeviceAttributeL2CacheSize), all.l2CacheSize);
    EQUAL(attribute(hipDeviceAttributeManagedMemory), 1);
    EQUAL(attribute(hipDeviceAttributeCooperativeLaunch), 1);
    EQUAL(attribute(hipDeviceAttributeMemoryPoolsSupported), 1);
    EQUAL(attribute(hipDeviceAttributeImageSupport), 0);

    char name[256];
    size_t total = 0;
    OK(hipDeviceGetName(name, sizeof name, 0));
    EXPECT(!std::strcmp(name, all.name));
    OK(hipDeviceTotalMem(&total, 0));
    EQUAL(total, all.totalGlobalMem);
    EQUAL(hipGetDeviceProperties(&all, 1), hipErrorInvalidDevice);
}

TEST(errors_have_the_names_of_the_header)
{
#define NAMED(error) EXPECT(!std::strcmp(hipGetErrorName(error), #error))
    NAMED(hipSuccess), NAMED(hipErrorInvalidValue), NAMED(hipErrorOutOfMemory);
    NAMED(hipErrorInvalidConfiguration), NAMED(hipErrorInvalidDeviceFunction);
    NAMED(hipErrorNoDevice), NAMED(hipErrorNoBinaryForGpu), NAMED(hipErrorFileNotFound);
    NAMED(hipErrorNotReady), NAMED(hipErrorIllegalAddress), NAMED(hipErrorNotSupported);
    NAMED(hipErrorStreamCaptureUnjoined), NAMED(hipErrorUnknown);
}

TEST(the_last_error_is_each_threads_own_and_is_taken_once)
{
    EQUAL(hipSetDevice(7), hipErrorInvalidDevice);
    std::thread([] { OK(hipPeekAtLastError()); }).join();
    EQUAL(hipPeekAtLastError(), hipErrorInvalidDevice);
    EQUAL(hipGetLastError(), hipErrorInvalidDevice);
    OK(hipGetLastError());
}

__global__ void __launch_bounds__(128) bounded(int *out)
{
    __shared__ volatile int tile[4096];
    tile[threadIdx.x] = 1;
    *out = tile[0];
}

TEST(an_impossible_launch_is_an_error_and_runs_nothing)
{
    int *item = shared<int>();
    add<<<1, 1025>>>(item, 1);
    EXPECT(hipGetLastError() != hipSuccess);
    add<<<0, 1>>>(item, 1);
    EXPECT(hipGetLastError() != hipSuccess);
    add<<<1, 1, 1 << 20>>>(item, 1);
    EXPECT(hipGetLastError() != hipSuccess);
    bounded<<<1, 256>>>(item);
    EXPECT(hipGetLastError() != hipSuccess);
    EQUAL(hipLaunchKernel(item, 1, 1, nullptr, 0, nullptr), hipErrorInvalidDeviceFunction);
    OK(hipDeviceSynchronize());
    EQUAL(*item, 0);
}

TEST(occupancy_follows_from_a_kernels_resources)
{
    hipFuncAttributes resources;
    OK(hipFuncGetAttributes(&resources, reinterpret_cast<const void *>(bounded)));
    EQUAL(resources.sharedSizeBytes, 16384);
    EQUAL(resources.maxThreadsPerBlock, 128);

    int blocks = 0, grid = 0, block = 0;
    OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 64, 0));
    EQUAL(blocks, attribute(hipDeviceAttributeMaxSharedMemoryPerMultiprocessor) / 16384);
    OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, bounded, 0, 0));
    EQUAL(block, 128);
    EXPECT(grid >= attribute(hipDeviceAttributeMultiprocessorCount));
}

extern "C" float __gnu_h2f_ieee(unsigned short half);
extern "C" unsigned short __gnu_f2h_ieee(float value);

TEST(the_runtime_converts_halves_for_older_compilers)
{
    EQUAL(__gnu_h2f_ieee(0xc500), -5);
    EQUAL(__gnu_f2h_ieee(2049), 0x6800); // a tie, which goes to the even 2048
    EQUAL(__gnu_f2h_ieee(65520), 0x7c00);
}
