/* Every file in this folder is compiled once for each host path, so each name that they share takes
 * the path's name as a suffix. */
#pragma once

#include "softgpu/isa/operations.h"

#define JOINED(name, path) name##_##path
#define SUFFIXED(name, path) JOINED(name, path)

/* OPERATION(name, FIELDS...) defines an Operation. Under its plain name it is the portable one,
 * which leads to the others. */
#ifdef HOST_PATH
#define ON_PATH(name) SUFFIXED(name, HOST_PATH)
#define ON_PATH_OPERATION(name) ON_PATH(name)
#define OPERATION(name, ...) const Operation ON_PATH(name) = {__VA_ARGS__}
#else
#define ON_PATH(name) JOINED(name, portable)
#define ON_PATH_OPERATION(name) name
#ifdef __x86_64__
#define OPERATION(name, ...)                                                                       \
    extern const Operation name##_avx2, name##_avx512;                                             \
    const Operation name = {                                                                       \
        __VA_ARGS__, .on_path = {[HOST_AVX2] = &name##_avx2, [HOST_AVX512] = &name##_avx512}}
#else
#define OPERATION(name, ...) const Operation name = {__VA_ARGS__}
#endif
#endif
