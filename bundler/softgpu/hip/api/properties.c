/* What the device says about itself. What it lacks, such as textures and concurrent kernels, is 0.
 */
#include "softgpu/hip/api/properties.h"

#include "softgpu/hip/api/api.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define DEVICE_NAME "fixture CPU device"
#define DEVICE_BUS_ID "0000:00:00.0"

/* The bits of hipDeviceArch_t: atomics, doubles, votes, shuffles, system fences and 3-D grids. */
enum { ARCH_FEATURES = 0x97ff };
enum { CLOCK_KHZ = 1000000, WALL_CLOCK_KHZ = 100000 };

/* As gcnArch has it: 910 for gfx90a. */
static int architecture_number(void)
{
    const Architecture *architecture = runtime.architecture;
    return 100 * architecture->major + 10 * architecture->minor + architecture->stepping;
}

static Properties properties(void)
{
    size_t lds_size = runtime.architecture->lds_size;
    const ComputeUnit *unit = runtime.architecture->unit;
    int waves = (int)(unit->simds * unit->waves_per_simd);
    Properties result = {
        .name = DEVICE_NAME,
        .uuid = "fixture-cpu-0",
        .totalGlobalMem = runtime.memory_size,
        .sharedMemPerBlock = lds_size,
        .regsPerBlock = 65536,
        .warpSize = (int)unit->wave_size,
        .memPitch = INT_MAX,
        .maxThreadsPerBlock = WORKGROUP_SIZE_LIMIT,
        .maxThreadsDim = {WORKGROUP_SIZE_LIMIT, WORKGROUP_SIZE_LIMIT, WORKGROUP_SIZE_LIMIT},
        .maxGridSize = {INT_MAX, 65536, 65536},
        .clockRate = CLOCK_KHZ,
        .totalConstMem = INT_MAX,
        .major = runtime.architecture->major,
        .minor = runtime.architecture->minor,
        .textureAlignment = 256,
        .texturePitchAlignment = 256,
        .multiProcessorCount = (int)runtime.compute_units,
        .canMapHostMemory = 1,
        .unifiedAddressing = 1,
        .memoryClockRate = CLOCK_KHZ,
        .memoryBusWidth = 64,
        .l2CacheSize = 4 << 20,
        .maxThreadsPerMultiProcessor = waves * (int)unit->wave_size,
        .streamPrioritiesSupported = 1,
        .globalL1CacheSupported = 1,
        .localL1CacheSupported = 1,
        .sharedMemPerMultiprocessor = lds_size,
        .regsPerMultiprocessor = 65536,
        .managedMemory = 1,
        .hostNativeAtomicSupported = 1,
        .singleToDoublePrecisionPerfRatio = 1,
        .concurrentManagedAccess = 1,
        .canUseHostPointerForRegisteredMem = 1,
        .cooperativeLaunch = 1,
        .sharedMemPerBlockOptin = lds_size,
        .directManagedMemAccessFromHost = 1,
        .maxBlocksPerMultiProcessor = WORKGROUPS_PER_UNIT_LIMIT,
        .hostRegisterSupported = 1,
        .memoryPoolsSupported = 1,
        .maxSharedMemoryPerMultiProcessor = lds_size,
        .clockInstructionRate = CLOCK_KHZ,
        .arch = ARCH_FEATURES,
        .isLargeBar = 1,
    };
    snprintf(result.gcnArchName, sizeof result.gcnArchName, "%s",
             target_text(runtime_full_target()).id);
    return result;
}

static Properties5 properties_for_rocm5(void)
{
    Properties all = properties();
    Properties5 result = {.gcnArch = architecture_number()};
#define KEEP(member) memcpy(&result.member, &all.member, sizeof result.member)
    KEEP(name), KEEP(gcnArchName), KEEP(major), KEEP(minor), KEEP(arch);
    KEEP(totalGlobalMem), KEEP(totalConstMem), KEEP(l2CacheSize), KEEP(memPitch);
    KEEP(sharedMemPerBlock), KEEP(maxSharedMemoryPerMultiProcessor), KEEP(regsPerBlock);
    KEEP(warpSize), KEEP(maxThreadsPerBlock), KEEP(maxThreadsDim), KEEP(maxGridSize);
    KEEP(multiProcessorCount), KEEP(maxThreadsPerMultiProcessor), KEEP(cooperativeLaunch);
    KEEP(clockRate), KEEP(clockInstructionRate), KEEP(memoryClockRate), KEEP(memoryBusWidth);
    KEEP(textureAlignment), KEEP(texturePitchAlignment), KEEP(canMapHostMemory), KEEP(isLargeBar);
    KEEP(managedMemory), KEEP(directManagedMemAccessFromHost), KEEP(concurrentManagedAccess);
#undef KEEP
    return result;
}

EXPORT HipError hipGetDevicePropertiesR0600(Properties *result, int device)
{
    return DEVICE_CALL(device, STORE(result, properties()));
}

EXPORT HipError hipGetDeviceProperties(Properties5 *result, int device)
{
    return DEVICE_CALL(device, STORE(result, properties_for_rocm5()));
}
EXPORT_AS(hipGetDeviceProperties, hipGetDevicePropertiesR0000);

/* hipDeviceAttribute_t has two ranges: CUDA's attributes, and AMD's own. */
enum { CUDA_ATTRIBUTE_END = 92, AMD_ATTRIBUTE_START = 10000, AMD_ATTRIBUTE_END = 10021 };

static HipError get_attribute(int *result, int attribute)
{
    Properties all = properties();
    const struct {
        int attribute;
        int value;
    } values[] = {
        {3, all.canMapHostMemory},
        {4, all.canUseHostPointerForRegisteredMem},
        {5, all.clockRate},
        {9, all.concurrentManagedAccess},
        {10, all.cooperativeLaunch},
        {13, all.directManagedMemAccessFromHost},
        {14, all.globalL1CacheSupported},
        {15, all.hostNativeAtomicSupported},
        {19, all.l2CacheSize},
        {20, all.localL1CacheSupported},
        {23, all.major},
        {24, all.managedMemory},
        {25, all.maxBlocksPerMultiProcessor},
        {26, all.maxThreadsDim[0]},
        {27, all.maxThreadsDim[1]},
        {28, all.maxThreadsDim[2]},
        {29, all.maxGridSize[0]},
        {30, all.maxGridSize[1]},
        {31, all.maxGridSize[2]},
        {55, all.maxThreadsDim[0]},
        {56, all.maxThreadsPerBlock},
        {57, all.maxThreadsPerMultiProcessor},
        {58, (int)all.memPitch},
        {59, all.memoryBusWidth},
        {60, all.memoryClockRate},
        {61, all.minor},
        {63, all.multiProcessorCount},
        {71, all.regsPerBlock},
        {72, all.regsPerMultiprocessor},
        {74, (int)all.sharedMemPerBlock},
        {75, (int)all.sharedMemPerBlockOptin},
        {76, (int)all.sharedMemPerMultiprocessor},
        {77, all.singleToDoublePrecisionPerfRatio},
        {78, all.streamPrioritiesSupported},
        {81, (int)all.textureAlignment},
        {82, (int)all.texturePitchAlignment},
        {83, (int)all.totalConstMem},
        {84, all.totalGlobalMem < INT_MAX ? (int)all.totalGlobalMem : INT_MAX},
        {85, all.unifiedAddressing},
        {87, all.warpSize},
        {88, all.memoryPoolsSupported},
        {90, all.hostRegisterSupported},
        {10000, all.clockInstructionRate},
        {10002, (int)all.maxSharedMemoryPerMultiProcessor},
        {10003, architecture_number()},
        {10011, all.isLargeBar},
        {10015, all.multiProcessorCount},
        {10016, 1}, /* fine-grained memory */
        {10017, WALL_CLOCK_KHZ},
        {10018, 1}, /* dies */
        {10019, (int)runtime.architecture->unit->vgprs_per_wave},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i].attribute == attribute)
            return STORE(result, values[i].value);
    bool is_known = (attribute >= 0 && attribute < CUDA_ATTRIBUTE_END) ||
                    (attribute >= AMD_ATTRIBUTE_START && attribute < AMD_ATTRIBUTE_END);
    return is_known ? STORE(result, 0) : HIP_INVALID_VALUE;
}

EXPORT HipError hipDeviceGetAttribute(int *value, int attribute, int device)
{
    return DEVICE_CALL(device, get_attribute(value, attribute));
}

static HipError copy_text(char *buffer, int size, const char *text)
{
    return valid_if(buffer && size > 0 && snprintf(buffer, (size_t)size, "%s", text) > 0);
}

EXPORT HipError hipDeviceGetName(char *name, int size, int device)
{
    return DEVICE_CALL(device, copy_text(name, size, DEVICE_NAME));
}

EXPORT HipError hipDeviceGetPCIBusId(char *id, int size, int device)
{
    return DEVICE_CALL(device, copy_text(id, size, DEVICE_BUS_ID));
}

EXPORT HipError hipDeviceGetByPCIBusId(int *device, const char *id)
{
    return HIP_CALL(id && strcmp(id, DEVICE_BUS_ID) == 0 ? STORE(device, 0) : HIP_INVALID_VALUE);
}

static HipError get_uuid(char *uuid)
{
    Properties all = properties();
    return valid_if(uuid && memcpy(uuid, all.uuid, sizeof all.uuid));
}

EXPORT HipError hipDeviceGetUuid(char *uuid, int device)
{
    return DEVICE_CALL(device, get_uuid(uuid));
}

EXPORT HipError hipDeviceComputeCapability(int *major, int *minor, int device)
{
    return DEVICE_CALL(device, STORE_BOTH(major, properties().major, minor, properties().minor));
}

EXPORT HipError hipDeviceTotalMem(size_t *size, int device)
{
    return DEVICE_CALL(device, STORE(size, runtime.memory_size));
}
