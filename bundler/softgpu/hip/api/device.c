/* Choosing, configuring and waiting for the device. There is one, and it has one context. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/block.h"

enum { DEVICE_FLAG_BITS = 0x1f, SCHEDULE_FLAG_BITS = 0x7 };
enum { CACHE_CONFIGURATIONS = 4, BANK_CONFIGURATIONS = 3, FOUR_BYTE_BANKS = 1 };
enum { STACK_SIZE_LIMIT = 128 * 1024 };

static int version_number(void)
{
    static const int MINORS[] = {[5] = 7, [6] = 4, [7] = 0};
    return HIP_ABI_VERSION * 10000000 + MINORS[HIP_ABI_VERSION] * 100000;
}

EXPORT HipError hipRuntimeGetVersion(int *version)
{
    return STORE(version, version_number());
}
EXPORT_AS(hipRuntimeGetVersion, hipDriverGetVersion);

EXPORT HipError hipInit(unsigned flags)
{
    return HIP_CALL(valid_if(flags == 0));
}

EXPORT HipError hipGetDeviceCount(int *count)
{
    if (count)
        *count = 0;
    return HIP_CALL(STORE(count, 1));
}

EXPORT HipError hipGetDevice(int *device)
{
    return HIP_CALL(STORE(device, 0));
}
EXPORT_AS(hipGetDevice, hipCtxGetDevice);

EXPORT HipError hipSetDevice(int device)
{
    return DEVICE_CALL(device, HIP_SUCCESS);
}
EXPORT_AS(hipSetDevice, hipDevicePrimaryCtxRelease);

EXPORT HipError hipDeviceGet(int *device, int ordinal)
{
    return DEVICE_CALL(ordinal, STORE(device, 0));
}

EXPORT HipError hipChooseDevice(int *device, const void *wishes)
{
    return HIP_CALL(wishes ? STORE(device, 0) : HIP_INVALID_VALUE);
}
EXPORT_AS(hipChooseDevice, hipChooseDeviceR0000);
EXPORT_AS(hipChooseDevice, hipChooseDeviceR0600);

static HipError synchronize(void)
{
    queue_drain();
    return HIP_SUCCESS;
}

EXPORT HipError hipDeviceSynchronize(void)
{
    return HIP_CALL(synchronize());
}
EXPORT_AS(hipDeviceSynchronize, hipCtxSynchronize);

static HipError reset(void)
{
    blocks_release_all();
    runtime.device_flags = 0;
    return HIP_SUCCESS;
}

EXPORT HipError hipDeviceReset(void)
{
    return HIP_CALL(reset());
}

static HipError set_flags(unsigned flags)
{
    if (flags > DEVICE_FLAG_BITS || __builtin_popcount(flags & SCHEDULE_FLAG_BITS) > 1)
        return HIP_INVALID_VALUE;
    runtime.device_flags = flags & SCHEDULE_FLAG_BITS;
    return HIP_SUCCESS;
}

EXPORT HipError hipSetDeviceFlags(unsigned flags)
{
    return HIP_CALL(set_flags(flags));
}

EXPORT HipError hipDevicePrimaryCtxReset(int device)
{
    return DEVICE_CALL(device, reset());
}

EXPORT HipError hipDevicePrimaryCtxGetState(int device, unsigned *flags, int *active)
{
    return DEVICE_CALL(device, STORE_BOTH(flags, runtime.device_flags, active, 1));
}

EXPORT HipError hipGetDeviceFlags(unsigned *flags)
{
    return HIP_CALL(STORE(flags, runtime.device_flags));
}

EXPORT HipError hipDeviceGetLimit(size_t *value, unsigned limit)
{
    return HIP_CALL(limit < LIMIT_COUNT ? STORE(value, runtime.limits[limit])
                                        : HIP_UNSUPPORTED_LIMIT);
}

static HipError set_limit(unsigned limit, size_t value)
{
    if (limit >= LIMIT_COUNT)
        return HIP_UNSUPPORTED_LIMIT;
    if (value >= (limit == LIMIT_STACK ? STACK_SIZE_LIMIT : runtime.memory_size))
        return HIP_INVALID_VALUE;
    runtime.limits[limit] = value;
    return HIP_SUCCESS;
}

EXPORT HipError hipDeviceSetLimit(unsigned limit, size_t value)
{
    return HIP_CALL(set_limit(limit, value));
}

/* AMD's GPUs take these hints and ignore them. */

EXPORT HipError hipDeviceSetCacheConfig(unsigned configuration)
{
    return HIP_CALL(valid_if(configuration < CACHE_CONFIGURATIONS));
}

EXPORT HipError hipDeviceGetCacheConfig(unsigned *configuration)
{
    return HIP_CALL(STORE(configuration, 0));
}

EXPORT HipError hipDeviceSetSharedMemConfig(unsigned configuration)
{
    return HIP_CALL(valid_if(configuration < BANK_CONFIGURATIONS));
}

EXPORT HipError hipDeviceGetSharedMemConfig(unsigned *configuration)
{
    return HIP_CALL(STORE(configuration, FOUR_BYTE_BANKS));
}

/* A device is not its own peer, and there is no other. */

EXPORT HipError hipDeviceCanAccessPeer(int *can, int device, int peer)
{
    return DEVICE_CALL(device | peer, STORE(can, 0));
}

EXPORT HipError hipDeviceEnablePeerAccess(void)
{
    return HIP_CALL(HIP_INVALID_DEVICE);
}
EXPORT_AS(hipDeviceEnablePeerAccess, hipDeviceDisablePeerAccess);
EXPORT_AS(hipDeviceEnablePeerAccess, hipDeviceGetP2PAttribute);
EXPORT_AS(hipDeviceEnablePeerAccess, hipExtGetLinkTypeAndHopCount);

/* The real runtime answers so too. */
EXPORT HipError hipProfilerStart(void)
{
    return HIP_CALL(HIP_NOT_SUPPORTED);
}
EXPORT_AS(hipProfilerStart, hipProfilerStop);

EXPORT HipError hipCtxGetCurrent(void **context)
{
    return HIP_CALL(STORE(context, &runtime));
}
EXPORT_AS(hipCtxGetCurrent, hipCtxPopCurrent);

EXPORT HipError hipDevicePrimaryCtxRetain(void **context, int device)
{
    return DEVICE_CALL(device, STORE(context, &runtime));
}

EXPORT HipError hipCtxCreate(void **context, unsigned flags, int device)
{
    return DEVICE_CALL(device,
                       flags <= DEVICE_FLAG_BITS ? STORE(context, &runtime) : HIP_INVALID_VALUE);
}

EXPORT HipError hipCtxSetCurrent(const void *context)
{
    return HIP_CALL(!context || context == &runtime ? HIP_SUCCESS : HIP_INVALID_CONTEXT);
}
EXPORT_AS(hipCtxSetCurrent, hipCtxPushCurrent);

EXPORT HipError hipCtxDestroy(const void *context)
{
    return HIP_CALL(valid_if(context == &runtime));
}
