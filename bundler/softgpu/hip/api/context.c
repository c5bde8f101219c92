/* The driver API's contexts. The device has one, whose handle is the runtime's own address. Calls
 * that mean the same for the device are in device.c. */
#include "softgpu/hip/api/api.h"

EXPORT HipError hipDevicePrimaryCtxGetState(int device, unsigned *flags, int *active)
{
    return DEVICE_CALL(device, STORE_BOTH(flags, runtime.device_flags, active, 1));
}

EXPORT HipError hipDevicePrimaryCtxSetFlags(int device)
{
    return DEVICE_CALL(device, HIP_CONTEXT_ALREADY_IN_USE);
}

EXPORT HipError hipCtxEnablePeerAccess(void)
{
    return HIP_CALL(HIP_SUCCESS);
}
EXPORT_AS(hipCtxEnablePeerAccess, hipCtxDisablePeerAccess);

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
