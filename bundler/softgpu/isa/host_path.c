#include "softgpu/isa/host_path.h"

#include <string.h>

static HostPath fastest_path(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    /* Every such host also has F16C. */
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
        bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
        return avx512 ? HOST_AVX512 : HOST_AVX2;
    }
#endif
    return HOST_PORTABLE;
}

bool host_path_find(const char *name, HostPath *path)
{
    static const char *const names[HOST_PATH_COUNT] = {"portable", "avx2", "avx512"};
    for (*path = fastest_path(); name && *name && strcmp(name, names[*path]) != 0; --*path) {
        if (*path == HOST_PORTABLE)
            return false;
    }
    return true;
}
