#include "check/launcher/hip.h"

#include "base/symbols.h"

#include <dlfcn.h>

#define CALL(name) {#name, offsetof(Hip, name)}

static const Symbol calls[] = {
    CALL(hipGetErrorName),
    CALL(hipGetDeviceCount),
    CALL(hipModuleLoad),
    CALL(hipModuleGetFunction),
    CALL(hipMalloc),
    CALL(hipFree),
    CALL(hipMemset),
    CALL(hipMemcpy),
    CALL(hipModuleLaunchKernel),
    CALL(hipDeviceSynchronize),
};

bool hip_open(Hip *hip, const char *path, Error *error)
{
    void *const library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    if (!library)
        return FAIL(error, STATUS_UNABLE, "cannot load the HIP runtime: %s", dlerror());
    const char *const lacking = symbols_bind(library, calls, COUNT_OF(calls), hip);
    return !lacking || FAIL(error, STATUS_UNABLE, "%s has no %s", path, lacking);
}

int hip_launch(const Hip *hip, void *function, const PlanStep *step, void *arguments)
{
    enum { BUFFER_POINTER = 1, BUFFER_SIZE = 2, END = 3 };
    size_t size = step->arguments.size;
    void *extra[] = {(void *)BUFFER_POINTER, arguments, (void *)BUFFER_SIZE, &size, (void *)END};
    return hip->hipModuleLaunchKernel(function, step->grid[0], step->grid[1], step->grid[2],
                                      step->block[0], step->block[1], step->block[2], step->shared,
                                      NULL, NULL, size > 0 ? extra : NULL);
}

LauncherStatus hip_status(int code, LauncherStatus otherwise)
{
    static const struct {
        int code;
        LauncherStatus status;
    } meanings[] = {
        {2, LAUNCHER_HOST},           /* hipErrorOutOfMemory */
        {98, LAUNCHER_WRONG_TARGET},  /* hipErrorInvalidDeviceFunction */
        {100, LAUNCHER_NO_DEVICE},    /* hipErrorNoDevice */
        {101, LAUNCHER_NO_DEVICE},    /* hipErrorInvalidDevice */
        {209, LAUNCHER_WRONG_TARGET}, /* hipErrorNoBinaryForGpu */
        {700, LAUNCHER_FAULT},        /* hipErrorIllegalAddress */
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (meanings[i].code == code)
            return meanings[i].status;
    return otherwise;
}
