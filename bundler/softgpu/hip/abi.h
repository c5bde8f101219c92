/* The numbers and layouts that HIP programs were compiled against. We declare them ourselves, so
 * that the device builds without ROCm; the tests hold them to the real headers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The ROCm major version whose soname this library has. */
extern const int HIP_ABI_VERSION;

/* Marks a function of the HIP API. A version script gives it ROCm's symbol version. */
#define EXPORT __attribute__((visibility("default")))
/* Exports a function under another name, such as one that C reserves or C++ mangles. */
#define EXPORT_AS(function, name)                                                                  \
    extern EXPORT __typeof__(function) export_##name __asm__(#name)                                \
        __attribute__((alias(#function)))

/* Those that this device returns. api/error.c names them all. */
typedef enum {
    HIP_SUCCESS = 0,
    HIP_INVALID_VALUE = 1,
    HIP_OUT_OF_MEMORY = 2,
    HIP_INVALID_CONFIGURATION = 9,
    HIP_INVALID_PITCH_VALUE = 12,
    HIP_INVALID_SYMBOL = 13,
    HIP_INVALID_MEMCPY_DIRECTION = 21,
    HIP_MISSING_CONFIGURATION = 52,
    HIP_INVALID_DEVICE_FUNCTION = 98,
    HIP_NO_DEVICE = 100,
    HIP_INVALID_DEVICE = 101,
    HIP_INVALID_IMAGE = 200,
    HIP_INVALID_CONTEXT = 201,
    HIP_NO_BINARY_FOR_GPU = 209,
    HIP_UNSUPPORTED_LIMIT = 215,
    HIP_CONTEXT_ALREADY_IN_USE = 216,
    HIP_FILE_NOT_FOUND = 301,
    HIP_SHARED_OBJECT_INIT_FAILED = 303,
    HIP_INVALID_HANDLE = 400,
    HIP_ILLEGAL_STATE = 401,
    HIP_NOT_FOUND = 500,
    HIP_NOT_READY = 600,
    HIP_CONTEXT_IS_DESTROYED = 709,
    HIP_HOST_MEMORY_ALREADY_REGISTERED = 712,
    HIP_HOST_MEMORY_NOT_REGISTERED = 713,
    HIP_LAUNCH_FAILURE = 719,
    HIP_COOPERATIVE_LAUNCH_TOO_LARGE = 720,
    HIP_NOT_SUPPORTED = 801,
    HIP_CAPTURE_UNSUPPORTED = 900,
    HIP_CAPTURE_INVALIDATED = 901,
    HIP_CAPTURE_MERGE = 902,
    HIP_CAPTURE_UNMATCHED = 903,
    HIP_CAPTURE_UNJOINED = 904,
    HIP_CAPTURE_IMPLICIT = 906,
    HIP_CAPTURED_EVENT = 907,
    HIP_GRAPH_UPDATE_FAILURE = 910,
} HipError;

enum { DEVICE_FLAG_BITS = 0x1f };

typedef struct {
    uint32_t x, y, z;
} Dim3;

typedef struct {
    size_t width, height, depth; /* the width is in bytes */
} HipExtent;

typedef struct {
    void *pointer;
    size_t pitch;
    size_t width;
    size_t height;
} HipPitchedPointer;

typedef enum {
    COPY_HOST_TO_HOST,
    COPY_HOST_TO_DEVICE,
    COPY_DEVICE_TO_HOST,
    COPY_DEVICE_TO_DEVICE,
    COPY_DEFAULT,
    COPY_DEVICE_TO_DEVICE_NO_CU = 1024,
} CopyKind;

typedef struct {
    const void *array; /* a texture's; the device makes none */
    size_t x, y, z;
    HipPitchedPointer memory;
} Corner;

/* hipMemcpy3DParms */
typedef struct {
    Corner from;
    Corner to;
    HipExtent extent;
    CopyKind kind;
} Copy3d;

/* hipMemLocation */
typedef struct {
    enum { LOCATION_DEVICE = 1 } type;
    int id;
} HipLocation;

static inline bool location_is_device(const HipLocation *location)
{
    return location && location->type == LOCATION_DEVICE && location->id == 0;
}

typedef enum { MEMORY_NO_ACCESS = 0, MEMORY_READ = 1, MEMORY_READ_WRITE = 3 } Protection;

/* hipMemAccessDesc */
typedef struct {
    HipLocation location;
    Protection access;
} AccessGrant;

static inline bool grant_is_valid(const AccessGrant *grant)
{
    return grant && location_is_device(&grant->location) &&
           (grant->access <= MEMORY_READ || grant->access == MEMORY_READ_WRITE);
}
