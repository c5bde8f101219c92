/* Running any HIP program on the CPU device, as the user would run it: outside a sandbox, with our
 * own terminal, working directory and environment. */
#pragma once

#include "base/logger.h"
#include "check/cpu_device.h"

enum { EXEC_HAZARD_STATUS = 66 };

/* `*status` is the program's, as a shell gives it, but EXEC_HAZARD_STATUS in place of 0 if the
 * sanitizer has findings, which are logged. It fails if the program cannot start on the device, if
 * any of its processes met something that the device lacks or code for another target, or if it
 * claims success with a kernel unfinished. */
MUST_CHECK bool exec_on_cpu(DeviceSettings settings, Strings arguments, const Logger *logger,
                            int *status, Error *error);
