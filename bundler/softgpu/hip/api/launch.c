/* The many spellings of a launch. */
#include "softgpu/hip/launch.h"

#include "softgpu/hip/api/api.h"
#include "softgpu/hip/fatbin.h"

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
    return HIP_CALL(fatbin_function(stub, &launch.function) ? HIP_INVALID_DEVICE_FUNCTION
                                                            : launch_submit(&launch));
}

EXPORT HipError hipLaunchKernel(const void *stub, Dim3 grid, Dim3 block, void **arguments,
                                size_t dynamic_lds, Stream *stream)
{
    Launch launch = {.dynamic_lds = dynamic_lds, .stream = stream, .arguments = arguments};
    return launch_stub(stub, grid, block, launch);
}
EXPORT_PER_THREAD(hipLaunchKernel);

EXPORT HipError hipLaunchCooperativeKernel(const void *stub, Dim3 grid, Dim3 block,
                                           void **arguments, uint32_t dynamic_lds, Stream *stream)
{
    Launch launch = {
        .dynamic_lds = dynamic_lds, .stream = stream, .arguments = arguments, .cooperative = true};
    return launch_stub(stub, grid, block, launch);
}
EXPORT_PER_THREAD(hipLaunchCooperativeKernel);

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
