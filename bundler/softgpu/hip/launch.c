#include "softgpu/hip/launch.h"

#include "base/demangle.h"
#include "base/text.h"
#include "softgpu/hip/executor.h"
#include "softgpu/hip/order.h"
#include "softgpu/hip/queue.h"
#include "softgpu/hip/runtime.h"

#include <inttypes.h>
#include <string.h>

/* Where a GPU would overrun the default stack unnoticed, we would fault. So we give more. */
enum { LEAST_DYNAMIC_STACK = 16 * 1024 };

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
    const ComputeUnit *unit = runtime.architecture->unit;
    uint32_t lanes = function->metadata.wavefront_size == 64 ? 64 : unit->wave_size;
    uint32_t vgprs = function->metadata.vgpr_count * (lanes / unit->wave_size);
    uint32_t granules = divide_up(vgprs, unit->vgpr_granule);
    uint32_t waves =
        granules > 0 ? unit->vgprs_per_simd / unit->vgpr_granule / granules : unit->waves_per_simd;
    if (waves > unit->waves_per_simd)
        waves = unit->waves_per_simd;
    uint32_t count = unit->simds * waves / divide_up(workgroup_size, lanes);
    if (count > WORKGROUPS_PER_UNIT_LIMIT)
        count = WORKGROUPS_PER_UNIT_LIMIT;

    if (dynamic_lds > function->dynamic_lds_limit)
        return 0;
    uint32_t lds = function->metadata.group_segment_size + (uint32_t)dynamic_lds;
    uint32_t by_lds = lds > 0 ? runtime.architecture->lds_size / lds : count;
    return by_lds < count ? by_lds : count;
}

/* Few programs look at a launch's error, so the log gets the reason. */
PRINTF_LIKE(3, 4)
static HipError refuse(const Launch *launch, HipError result, const char *format, ...)
{
    AUTO(Arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    runtime_note(EVENT_REFUSED, "the device refused to launch %s: %s",
                 symbol_text(&arena, launch->function->name),
                 arena_vprintf(&arena, format, arguments));
    va_end(arguments);
    return result;
}

HipError launch_refuse_unknown(HipError result)
{
    runtime_note(EVENT_REFUSED, "the device refused to launch a kernel that no loaded code holds");
    return result;
}

static HipError check_shape(const Launch *launch)
{
    const uint64_t *grid = launch->grid;
    Dim3 block = launch->block;
    bool like_cuda = launch->from_host_stub && HIP_ABI_VERSION >= 7;
    for (size_t axis = 0; axis < 3; axis++)
        if (grid[axis] > UINT32_MAX)
            return refuse(launch, HIP_INVALID_CONFIGURATION,
                          "its grid has %" PRIu64 " work-items along %c, and the limit is %" PRIu32,
                          grid[axis], "xyz"[axis], UINT32_MAX);
    bool has_block = block.x && block.y && block.z;
    if (!has_block || !grid[0] || !grid[1] || !grid[2])
        return refuse(launch,
                      like_cuda || HIP_ABI_VERSION == 6 ? HIP_INVALID_CONFIGURATION
                                                        : HIP_INVALID_VALUE,
                      "its %s has a size of 0, and the least is 1", has_block ? "grid" : "block");
    uint64_t plane = (uint64_t)block.x * block.y;
    if (plane > WORKGROUP_SIZE_LIMIT || plane * block.z > WORKGROUP_SIZE_LIMIT)
        return refuse(launch, like_cuda ? HIP_INVALID_CONFIGURATION : HIP_INVALID_VALUE,
                      "its block has %.0f work-items (%" PRIu32 " x %" PRIu32 " x %" PRIu32
                      "), and the limit is %d",
                      (double)plane * block.z, block.x, block.y, block.z, WORKGROUP_SIZE_LIMIT);
    return HIP_SUCCESS;
}

static HipError check_resources(const Launch *launch)
{
    const Function *function = launch->function;
    if (launch->dynamic_lds > function->dynamic_lds_limit)
        return refuse(launch, HIP_INVALID_VALUE,
                      "it asks for %zu bytes of dynamic LDS beside its fixed %" PRIu32
                      ", and the limit is %" PRIu32 " in all",
                      launch->dynamic_lds, function->metadata.group_segment_size,
                      runtime.architecture->lds_size);

    uint32_t size = launch->block.x * launch->block.y * launch->block.z;
    if (size > function->metadata.max_workgroup_size)
        return refuse(launch, HIP_LAUNCH_FAILURE,
                      "its block has %" PRIu32
                      " work-items, and the kernel's launch bounds allow %" PRIu32,
                      size, function->metadata.max_workgroup_size);
    if (!launch->cooperative)
        return HIP_SUCCESS;
    const uint64_t *grid = launch->grid;
    double workgroups = (double)grid[0] * (double)grid[1] * (double)grid[2] / size;
    uint32_t resident =
        runtime.compute_units * resident_workgroups(function, size, launch->dynamic_lds);
    if (workgroups > resident)
        return refuse(launch, HIP_COOPERATIVE_LAUNCH_TOO_LARGE,
                      "its cooperative grid has %.0f blocks, and %" PRIu32 " can be resident",
                      workgroups, resident);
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
    if (result == HIP_SUCCESS)
        result = check_resources(launch);
    if (result != HIP_SUCCESS)
        return result;
    Packet *packet = packet_new(arena, launch);
    packet->is_logged = true;
    packet->cooperative = launch->cooperative;
    *work = packet_work(packet);
    result = copy_arguments(launch, packet->kernarg);
    return result == HIP_SUCCESS
               ? result
               : refuse(launch, result, "its arguments are absent, or given in two ways");
}

HipError launch_submit(const Launch *launch)
{
    if (!function_is_valid(launch->function))
        return launch_refuse_unknown(HIP_INVALID_HANDLE);
    if (!stream_is_valid(launch->stream) || (launch->start && !event_is_valid(launch->start)) ||
        (launch->stop && !event_is_valid(launch->stop)))
        return refuse(launch, HIP_INVALID_VALUE, "its stream or one of its events does not exist");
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
    order_host_after_all();
    queue_submit(order_work(&arena, stream_order(NULL), packet_work(packet_new(&arena, &launch))));
    order_host_after_all();
}
