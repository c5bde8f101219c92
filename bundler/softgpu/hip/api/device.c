/* Choosing, configuring and waiting for the device. There is one. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/block.h"
#include "softgpu/hip/order.h"
#include "softgpu/hip/queue.h"

#include <dlfcn.h>

enum { SCHEDULE_FLAG_BITS = 0x7 };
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

/* From ROCm 6 on, a call whose structures changed stands under its name and the release's. */
static void *find_call(const char *name, int version)
{
    AUTO(Arena) arena = {0};
    Dl_info self;
    dladdr(&runtime, &self);
    void *library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    void *call = version >= 600 ? dlsym(library, arena_printf(&arena, "%sR0600", name)) : NULL;
    if (!call)
        call = dlsym(library, name);
    dlclose(library);
    return call;
}

EXPORT HipError hipGetProcAddress(const char *name, void **call, int version, uint64_t flags,
                                  int *is_absent)
{
    if (!name || !call || flags != 0)
        return HIP_INVALID_VALUE;
    *call = find_call(name, version);
    if (is_absent)
        *is_absent = !*call;
    return valid_if(*call != NULL);
}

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
    order_host_after_all();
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
EXPORT_AS(hipDeviceGetSharedMemConfig, hipCtxGetSharedMemConfig);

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
EXPORT_AS(hipProfilerStart, hipSetValidDevices);
EXPORT_AS(hipProfilerStart, hipCtxGetApiVersion);
EXPORT_AS(hipProfilerStart, hipCtxGetFlags);
EXPORT_AS(hipProfilerStart, hipCtxGetCacheConfig);
EXPORT_AS(hipProfilerStart, hipCtxSetCacheConfig);
EXPORT_AS(hipProfilerStart, hipCtxSetSharedMemConfig);
