/* Compiled once for each soname. */
#include "softgpu/hip/abi.h"
#include "softgpu/report.h"

#ifndef HIP_ABI
#define HIP_ABI DEVICE_NEWEST_ABI
#endif

const int HIP_ABI_VERSION = HIP_ABI;
