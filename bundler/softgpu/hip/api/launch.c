/* The many spellings of a launch. */
#include "softgpu/hip/launch.h"

#include "softgpu/hip/api/api.h"
#include "softgpu/hip/fatbin.h"

#include <string.h>

/* What stands between <<< and >>>. The kernel's arguments are evaluated after it, and may launch
 * other kernels, so there is a stack of them. */
typedef struct {
    Dim3 grid;
    Dim3 block;
    size_t dynamic_lds;
    Stream *stream;
} Configuration;

typedef struct {
    Configuration items[16];
    size_t count;
    uint8_t arguments[4096]; /* of the innermost, from hipSetupArgument */
} Configurations;

static Configurations *thread_configurations(void)
{
    static _Thread_local Configurations configurations;
    return &configurations;
}

static HipError push(Configuration configuration)
{
    Configurations *stack = thread_configurations();
    if (stack->count == COUNT_OF(stack->items))
        runtime_stop("launches are nested more than %zu deep", COUNT_OF(stack->items));
    stack->items[stack->count++] = configuration;
    return HIP_SUCCESS;
}

static HipError push_configuration(Dim3 grid, Dim3 block, size_t dynamic_lds, Stream *stream)
{
    return HIP_CALL(push((Configuration){grid, block, dynamic_lds, stream}));
}
EXPORT_AS(push_configuration, __hipPushCallConfiguration);
EXPORT_AS(push_configuration, hipConfigureCall);

static HipError pop_configuration(Dim3 *grid, Dim3 *block, size_t *dynamic_lds, Stream **stream)
{
    Configurations *stack = thread_configurations();
    bool is_configured = stack->count > 0;
    Configuration top = is_configured ? stack->items[--stack->count] : (Configuration){0};
    *grid = top.grid;
    *block = top.block;
    *dynamic_lds = top.dynamic_lds;
    *stream = top.stream;
    return is_configured ? HIP_SUCCESS : HIP_MISSING_CONFIGURATION;
}
EXPORT_AS(pop_configuration, __hipPopCallConfiguration);

static HipError launch_stub(const void *stub, Dim3 grid, Dim3 block, Launch launch)
{
    launch.from_host_stub = true;
    launch_set_grid(&launch, grid, block);
    return HIP_CALL(fatbin_function(stub, &launch.function)
                        ? launch_refuse_unknown(HIP_INVALID_DEVICE_FUNCTION)
                        : launch_submit(&launch));
}

EXPORT HipError hipLaunchKernel(const void *stub, Dim3 grid, Dim3 block, void **arguments,
                                size_t dynamic_lds, Stream *stream)
{
    Launch launch = {.dynamic_lds = dynamic_lds, .stream = stream, .arguments = arguments};
    return launch_stub(stub, grid, block, launch);
}

EXPORT HipError hipLaunchKernel_spt(const void *stub, Dim3 grid, Dim3 block, void **arguments,
                                    size_t dynamic_lds, Stream *stream)
{
    return hipLaunchKernel(stub, grid, block, arguments, dynamic_lds, stream_per_thread(stream));
}

EXPORT HipError hipLaunchCooperativeKernel(const void *stub, Dim3 grid, Dim3 block,
                                           void **arguments, uint32_t dynamic_lds, Stream *stream)
{
    Launch launch = {
        .dynamic_lds = dynamic_lds, .stream = stream, .arguments = arguments, .cooperative = true};
    return launch_stub(stub, grid, block, launch);
}
EXPORT_PER_THREAD(hipLaunchCooperativeKernel);

static HipError set_up_argument(const void *value, size_t size, size_t offset)
{
    Configurations *stack = thread_configurations();
    if (stack->count == 0)
        return HIP_MISSING_CONFIGURATION;
    if (offset > sizeof stack->arguments || size > sizeof stack->arguments - offset)
        runtime_stop("hipSetupArgument: the CPU device takes %zu bytes of arguments this way",
                     sizeof stack->arguments);
    return valid_if(value && memcpy(stack->arguments + offset, value, size));
}

/* These two are what <<< >>> becomes under -fno-hip-new-launch-api. */
EXPORT HipError hipSetupArgument(const void *value, size_t size, size_t offset)
{
    return HIP_CALL(set_up_argument(value, size, offset));
}

EXPORT HipError hipLaunchByPtr(const void *stub)
{
    Dim3 grid;
    Dim3 block;
    Configurations *stack = thread_configurations();
    size_t size = sizeof stack->arguments;
    void *extra[] = {pointer_to(EXTRA_BUFFER), stack->arguments, pointer_to(EXTRA_SIZE), &size,
                     pointer_to(EXTRA_END)};
    Launch launch = {.extra = extra};
    if (pop_configuration(&grid, &block, &launch.dynamic_lds, &launch.stream) != HIP_SUCCESS)
        return HIP_CALL(HIP_MISSING_CONFIGURATION);
    return launch_stub(stub, grid, block, launch);
}

/* hipLaunchParams */
typedef struct {
    const void *stub;
    Dim3 grid;
    Dim3 block;
    void **arguments;
    size_t dynamic_lds;
    Stream *stream;
} DeviceLaunch;

static HipError launch_on_each_device(const DeviceLaunch *launches, int count, bool cooperative)
{
    if (!launches || count != 1)
        return HIP_CALL(HIP_INVALID_VALUE);
    Launch launch = {.dynamic_lds = launches->dynamic_lds,
                     .stream = launches->stream,
                     .arguments = launches->arguments,
                     .cooperative = cooperative};
    return launch_stub(launches->stub, launches->grid, launches->block, launch);
}

EXPORT HipError hipExtLaunchMultiKernelMultiDevice(const DeviceLaunch *launches, int count)
{
    return launch_on_each_device(launches, count, false);
}

EXPORT HipError hipLaunchCooperativeKernelMultiDevice(const DeviceLaunch *launches, int count)
{
    return launch_on_each_device(launches, count, true);
}

/* NOLINTBEGIN(readability-function-size): HIP chose the parameters. */

EXPORT HipError hipExtLaunchKernel(const void *stub, Dim3 grid, Dim3 block, void **arguments,
                                   size_t dynamic_lds, Stream *stream, Event *start, Event *stop)
{
    Launch launch = {.dynamic_lds = dynamic_lds, .stream = stream, .arguments = arguments};
    launch.start = start;
    launch.stop = stop;
    return launch_stub(stub, grid, block, launch);
}

EXPORT HipError hipModuleLaunchKernel(Function *function, uint32_t grid_x, uint32_t grid_y,
                                      uint32_t grid_z, uint32_t block_x, uint32_t block_y,
                                      uint32_t block_z, uint32_t dynamic_lds, Stream *stream,
                                      void **arguments, void **extra)
{
    Launch launch = {function, .dynamic_lds = dynamic_lds, stream, arguments, extra};
    launch_set_grid(&launch, (Dim3){grid_x, grid_y, grid_z}, (Dim3){block_x, block_y, block_z});
    return HIP_CALL(launch_submit(&launch));
}

EXPORT HipError hipModuleLaunchCooperativeKernel(Function *function, uint32_t grid_x,
                                                 uint32_t grid_y, uint32_t grid_z, uint32_t block_x,
                                                 uint32_t block_y, uint32_t block_z,
                                                 uint32_t dynamic_lds, Stream *stream,
                                                 void **arguments)
{
    Launch launch = {function, .dynamic_lds = dynamic_lds, stream, arguments, .cooperative = true};
    launch_set_grid(&launch, (Dim3){grid_x, grid_y, grid_z}, (Dim3){block_x, block_y, block_z});
    return HIP_CALL(launch_submit(&launch));
}

/* Its grid counts work-items, so the last workgroup of a row may be short. */
EXPORT HipError hipExtModuleLaunchKernel(Function *function, uint32_t grid_x, uint32_t grid_y,
                                         uint32_t grid_z, uint32_t block_x, uint32_t block_y,
                                         uint32_t block_z, size_t dynamic_lds, Stream *stream,
                                         void **arguments, void **extra, Event *start, Event *stop)
{
    Launch launch = {
        .function = function,
        .grid = {grid_x, grid_y, grid_z},
        .block = {block_x, block_y, block_z},
        .dynamic_lds = dynamic_lds,
        .stream = stream,
        .arguments = arguments,
        .extra = extra,
        .start = start,
        .stop = stop,
    };
    return HIP_CALL(launch_submit(&launch));
}
EXPORT_AS(hipExtModuleLaunchKernel, hipHccModuleLaunchKernel);
/* Older headers declare both with C++ linkage. */
EXPORT_AS(
    hipExtModuleLaunchKernel,
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j);
EXPORT_AS(
    hipExtModuleLaunchKernel,
    _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_);

/* NOLINTEND(readability-function-size) */
