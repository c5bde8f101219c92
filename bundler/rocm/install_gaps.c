#include "rocm/install_gaps.h"

#include <string.h>

static const char newer_install[] = "Name a newer ROCm with --rocm; `fixture doctor` lists the "
                                    "targets that an install can build.";
static const char hip_development[] =
    "Install HIP's headers and link library: libamdhip64-dev on Debian, hip-dev from AMD, or the "
    "wheel rocm[devel] followed by `rocm-sdk init`.";
static const char clang_runtime[] = "Install this clang's runtime: libclang-rt-N-dev on Debian.";

static const struct {
    const char *words;
    const char *remedy;
} gaps[] = {
    {"error: invalid target ID", newer_install},
    {"error: unsupported HIP gpu architecture", newer_install},
    {"error: cannot find ROCm device library",
     "Install rocm-device-libs for this target, or name a newer ROCm with --rocm. Code that needs "
     "no math library also builds with the flag -nogpulib."},
    {"error: cannot find HIP runtime", hip_development},
    {"'hip/hip_runtime.h' file not found", hip_development},
    {"cannot find -lamdhip64", hip_development},
    {"unable to find library -lamdhip64", hip_development},
    {"cannot find -lclang_rt.builtins", clang_runtime},
    {"unable to find library -lclang_rt.builtins", clang_runtime},
    {"Could not find standard C++ header", "Install the C++ library's headers: g++ on Debian."},
    {"error: unable to execute command: Executable",
     "Install the lld and the clang tools that belong to this clang."},
};

bool install_gaps_check(const char *hipcc, const char *clang_version, const Outcome *outcome,
                        Error *error)
{
    const char *const said = (const char *)outcome->err.data;
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        const char *const found = strstr(said, gaps[i].words);
        /* After a semicolon clang gives advice of its own, which does not apply here. */
        if (found)
            return FAIL(error, STATUS_UNABLE, "%s, with clang %s, cannot build this: %.*s\n%s",
                        hipcc, clang_version, (int)strcspn(found, ";\n"), found, gaps[i].remedy);
    }
    return true;
}
