/* Compiled once for each soname. */
#include "softgpu/event_log.h"
#include "softgpu/hip/abi.h"

#ifndef HIP_ABI
#define HIP_ABI DEVICE_NEWEST_ABI
#endif

const int HIP_ABI_VERSION = HIP_ABI;
