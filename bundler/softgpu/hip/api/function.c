/* A kernel's resources, and the occupancy that follows from them. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/fatbin.h"
#include "softgpu/hip/launch.h"

enum { SET_DYNAMIC_LDS = 8, SET_CARVEOUT = 9 };

typedef struct {
    int binary_version;
    int cache_mode;
    size_t constant_size;
    size_t scratch_size;
    int dynamic_lds_limit;
    int workgroup_size_limit;
    int registers;
    int carveout;
    int ptx_version;
    size_t lds_size;
} FunctionAttributes;

/* HIP_CALL, for a call on a kernel that is given by its host stub or by its handle. */
#define STUB_CALL(stub, function, result)                                                          \
    HIP_CALL(fatbin_function(stub, &(function)) ? HIP_INVALID_DEVICE_FUNCTION : (result))
#define FUNCTION_CALL(function, result)                                                            \
    HIP_CALL(function_is_valid(function) ? (result) : HIP_INVALID_HANDLE)

static FunctionAttributes attributes_of(const Function *function)
{
    int version = 10 * runtime.architecture->major + runtime.architecture->minor;
    return (FunctionAttributes){
        .binary_version = version,
        .scratch_size = function->metadata.private_segment_size,
        .dynamic_lds_limit = (int)function->dynamic_lds_limit,
        .workgroup_size_limit = (int)function->metadata.max_workgroup_size,
        .registers = (int)function->metadata.vgpr_count,
        .ptx_version = version,
        .lds_size = function->metadata.group_segment_size,
    };
}

EXPORT HipError hipFuncGetAttributes(FunctionAttributes *attributes, const void *stub)
{
    Function *function = NULL;
    return STUB_CALL(stub, function, STORE(attributes, attributes_of(function)));
}

static HipError get_attribute(int *value, unsigned attribute, const Function *function)
{
    FunctionAttributes all = attributes_of(function);
    /* In the order of hipFunction_attribute. */
    const int values[] = {
        all.workgroup_size_limit,
        (int)all.lds_size,
        (int)all.constant_size,
        (int)all.scratch_size,
        all.registers,
        all.ptx_version,
        all.binary_version,
        all.cache_mode,
        all.dynamic_lds_limit,
        all.carveout,
    };
    return attribute < COUNT_OF(values) ? STORE(value, values[attribute]) : HIP_INVALID_VALUE;
}

EXPORT HipError hipFuncGetAttribute(int *value, unsigned attribute, const Function *function)
{
    return FUNCTION_CALL(function, get_attribute(value, attribute, function));
}

/* As on AMD's GPUs, these settings change nothing. */
static bool is_valid_setting(const Function *function, int attribute, int value)
{
    if (attribute == SET_DYNAMIC_LDS)
        return value >= 0 && (uint32_t)value <= function->dynamic_lds_limit;
    return attribute == SET_CARVEOUT && value >= -1 && value <= 100;
}

EXPORT HipError hipFuncSetAttribute(const void *stub, int attribute, int value)
{
    Function *function = NULL;
    return STUB_CALL(stub, function, valid_if(is_valid_setting(function, attribute, value)));
}

EXPORT HipError hipFuncSetCacheConfig(const void *stub)
{
    Function *function = NULL;
    return STUB_CALL(stub, function, HIP_SUCCESS);
}
EXPORT_AS(hipFuncSetCacheConfig, hipFuncSetSharedMemConfig);

static HipError get_occupancy(int *count, const Function *function, int size, size_t dynamic_lds)
{
    if (size <= 0)
        return HIP_INVALID_VALUE;
    if (size > WORKGROUP_SIZE_LIMIT)
        return STORE(count, 0);
    return STORE(count, (int)resident_workgroups(function, (uint32_t)size, dynamic_lds));
}

EXPORT HipError hipOccupancyMaxActiveBlocksPerMultiprocessor(int *count, const void *stub, int size,
                                                             size_t dynamic_lds)
{
    Function *function = NULL;
    return STUB_CALL(stub, function, get_occupancy(count, function, size, dynamic_lds));
}
EXPORT_AS(hipOccupancyMaxActiveBlocksPerMultiprocessor,
          hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);

EXPORT HipError hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *count,
                                                                   const Function *function,
                                                                   int size, size_t dynamic_lds)
{
    return FUNCTION_CALL(function, get_occupancy(count, function, size, dynamic_lds));
}
EXPORT_AS(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
          hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);

static HipError get_best_shape(int *grid, int *block, const Function *function, size_t dynamic_lds,
                               int limit)
{
    uint32_t size = function->metadata.max_workgroup_size;
    if (limit > 0 && (uint32_t)limit < size)
        size = (uint32_t)limit;
    uint32_t wave_size = runtime.architecture->unit->wave_size;
    while (size > wave_size && resident_workgroups(function, size, 0) == 0)
        size -= wave_size;
    uint32_t count = runtime.compute_units * resident_workgroups(function, size, dynamic_lds);
    return STORE_BOTH(grid, (int)count, block, (int)size);
}

EXPORT HipError hipOccupancyMaxPotentialBlockSize(int *grid, int *block, const void *stub,
                                                  size_t dynamic_lds, int limit)
{
    Function *function = NULL;
    return STUB_CALL(stub, function, get_best_shape(grid, block, function, dynamic_lds, limit));
}

EXPORT HipError hipModuleOccupancyMaxPotentialBlockSize(int *grid, int *block,
                                                        const Function *function,
                                                        size_t dynamic_lds, int limit)
{
    return FUNCTION_CALL(function, get_best_shape(grid, block, function, dynamic_lds, limit));
}
EXPORT_AS(hipModuleOccupancyMaxPotentialBlockSize,
          hipModuleOccupancyMaxPotentialBlockSizeWithFlags);
