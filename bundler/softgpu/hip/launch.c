#include "softgpu/hip/launch.h"

#include "base/text.h"
#include "softgpu/hip/executor.h"
#include "softgpu/hip/runtime.h"

#include <string.h>

/* Where a GPU would overrun the default stack unnoticed, we would fault. So we give more. */
enum { LEAST_DYNAMIC_STACK = 16 * 1024 };
enum { VGPRS_PER_SIMD = 512, VGPR_GRANULE = 8 };

void launch_set_grid(Launch *launch, Dim3 workgroups, Dim3 block)
{
    launch->block = block;
    launch->grid[0] = (uint64_t)workgroups.x * block.x;
    launch->grid[1] = (uint64_t)workgroups.y * block.y;
    launch->grid[2] = (uint64_t)workgroups.z * block.z;
}

static uint32_t divide_up(uint32_t a, uint32_t b)
{
    return a / b + (a % b != 0);
}

uint32_t resident_workgroups(const Function *function, uint32_t workgroup_size, size_t dynamic_lds)
{
    uint32_t granules = divide_up(function->metadata.vgpr_count, VGPR_GRANULE);
    uint32_t waves = granules > 0 ? VGPRS_PER_SIMD / VGPR_GRANULE / granules : WAVES_PER_SIMD;
    if (waves > WAVES_PER_SIMD)
        waves = WAVES_PER_SIMD;
    uint32_t count = SIMDS_PER_UNIT * waves / divide_up(workgroup_size, WAVE_SIZE);

    if (dynamic_lds > function->dynamic_lds_limit)
        return 0;
    uint32_t lds = function->metadata.group_segment_size + (uint32_t)dynamic_lds;
    uint32_t by_lds = lds > 0 ? architecture_lds_size(runtime.architecture) / lds : count;
    return by_lds < count ? by_lds : count;
}

static HipError check_shape(const Launch *launch)
{
    const uint64_t *grid = launch->grid;
    Dim3 block = launch->block;
    bool like_cuda = launch->from_host_stub && HIP_ABI_VERSION >= 7;
    if (grid[0] > UINT32_MAX || grid[1] > UINT32_MAX || grid[2] > UINT32_MAX)
        return HIP_INVALID_CONFIGURATION;
    if (!grid[0] || !grid[1] || !grid[2] || !block.x || !block.y || !block.z)
        return like_cuda || HIP_ABI_VERSION == 6 ? HIP_INVALID_CONFIGURATION : HIP_INVALID_VALUE;
    uint64_t plane = (uint64_t)block.x * block.y;
    if (plane > WORKGROUP_SIZE_LIMIT || plane * block.z > WORKGROUP_SIZE_LIMIT)
        return like_cuda ? HIP_INVALID_CONFIGURATION : HIP_INVALID_VALUE;
    if (launch->dynamic_lds > launch->function->dynamic_lds_limit)
        return HIP_INVALID_VALUE;

    uint32_t size = block.x * block.y * block.z;
    if (size > launch->function->metadata.max_workgroup_size)
        return HIP_LAUNCH_FAILURE;
    double workgroups = (double)grid[0] * (double)grid[1] * (double)grid[2] / size;
    if (launch->cooperative &&
        workgroups >
            COMPUTE_UNITS * resident_workgroups(launch->function, size, launch->dynamic_lds))
        return HIP_COOPERATIVE_LAUNCH_TOO_LARGE;
    return HIP_SUCCESS;
}

static HipError copy_packed_arguments(void **extra, uint8_t *kernarg, size_t room)
{
    if (address_of(extra[0]) != EXTRA_BUFFER || address_of(extra[2]) != EXTRA_SIZE ||
        address_of(extra[4]) != EXTRA_END || (!extra[1] && room > 0))
        return HIP_INVALID_VALUE;
    if (room > 0)
        memcpy(kernarg, extra[1], room);
    return HIP_SUCCESS;
}

/* Like the real runtime, this goes by the kernel's metadata, never by a size that `extra` states.
 */
static HipError copy_arguments(const Launch *launch, uint8_t *kernarg)
{
    if (launch->arguments && launch->extra)
        return HIP_INVALID_VALUE;
    const KernelMetadata *metadata = &launch->function->metadata;
    size_t count = 0;
    size_t end = 0;
    for (size_t i = 0; i < metadata->arguments.count; i++) {
        const KernelArgument *argument = &metadata->arguments.items[i];
        if (argument_is_hidden(argument))
            continue;
        if (end < argument->offset + argument->size)
            end = argument->offset + argument->size;
        if (launch->extra)
            continue;
        if (!launch->arguments || !launch->arguments[count])
            return HIP_INVALID_VALUE;
        memcpy(kernarg + argument->offset, launch->arguments[count++], argument->size);
    }
    return launch->extra ? copy_packed_arguments(launch->extra, kernarg, end) : HIP_SUCCESS;
}

static uint32_t dynamic_stack_of(const Function *function)
{
    uint32_t fixed = function->metadata.private_segment_size;
    if (!function->metadata.uses_dynamic_stack || fixed >= SCRATCH_SIZE_LIMIT)
        return 0;
    uint32_t wanted = (uint32_t)runtime.limits[LIMIT_STACK] + LEAST_DYNAMIC_STACK;
    return wanted < SCRATCH_SIZE_LIMIT - fixed ? wanted : SCRATCH_SIZE_LIMIT - fixed;
}

static Packet *packet_new(Arena *arena, const Launch *launch)
{
    Function *function = launch->function;
    Packet *packet = arena_allocate(arena, 1, packet_size(function));
    packet->function = function;
    packet->dispatch = (Dispatch){
        .descriptor = function->descriptor,
        .workgroup = {launch->block.x, launch->block.y, launch->block.z},
        .dynamic_lds = (uint32_t)launch->dynamic_lds,
        .dynamic_stack = dynamic_stack_of(function),
    };
    for (size_t axis = 0; axis < 3; axis++) {
        packet->dispatch.grid[axis] = (uint32_t)launch->grid[axis];
        if (packet->dispatch.workgroup[axis] > launch->grid[axis])
            packet->dispatch.workgroup[axis] = (uint32_t)launch->grid[axis];
    }
    return packet;
}

HipError launch_work(Arena *arena, const Launch *launch, Work *work)
{
    HipError result = check_shape(launch);
    if (result != HIP_SUCCESS)
        return result;
    Packet *packet = packet_new(arena, launch);
    packet->is_reported = true;
    packet->cooperative = launch->cooperative;
    *work = packet_work(packet);
    return copy_arguments(launch, packet->kernarg);
}

HipError launch_submit(const Launch *launch)
{
    if (!function_is_valid(launch->function))
        return HIP_INVALID_HANDLE;
    if (!stream_is_valid(launch->stream) || (launch->start && !event_is_valid(launch->start)) ||
        (launch->stop && !event_is_valid(launch->stop)))
        return HIP_INVALID_VALUE;
    AUTO(Arena) arena = {0};
    Work work;
    HipError result = launch_work(&arena, launch, &work);
    if (result != HIP_SUCCESS)
        return result;
    if (launch->start)
        event_record(launch->start, launch->stream);
    result = stream_submit(launch->stream, work, ASYNCHRONOUS);
    if (launch->stop)
        event_record(launch->stop, launch->stream);
    return result;
}

void launch_for_runtime(Function *function)
{
    AUTO(Arena) arena = {0};
    Launch launch = {.function = function, .grid = {1, 1, 1}, .block = {1, 1, 1}};
    queue_submit(packet_work(packet_new(&arena, &launch)));
}
