/* Starting a program on the CPU device, in a check or by `exec`. */
#pragma once

#include "check/verdict.h"
#include "codeobj/container.h"
#include "softgpu/event_log.h"

/* The device that runs code for `wanted`, which may be generic. Else the verdict is "unsupported".
 */
MUST_CHECK bool cpu_device_for(Target wanted, Target *device, Verdict *verdict);

/* The folder that holds the device, the launcher and the starter. It fails if one is absent. */
MUST_CHECK bool cpu_device_folder(Arena *arena, const char **folder, Error *error);
/* A link to it in `scratch`, since the dynamic linker cannot take a path with a space or colon. */
MUST_CHECK bool cpu_device_link(Arena *arena, const char *scratch, const char **link, Error *error);

typedef struct {
    Target target;
    uint32_t compute_units; /* 0 leaves it to the device */
    bool sanitize;
} DeviceSettings;

/* Makes `environment` lead to the device. Both paths are as the program sees them. */
void cpu_device_select(Arena *arena, Strings *environment, DeviceSettings settings,
                       const char *folder, const char *event_file);

/* "while kernel K was unfinished". NULL if none was, or if a kernel itself ended the program. */
const char *unfinished_kernels_text(Arena *arena, const EventLog *events);
/* Where those kernels' waves were, with a line break before each place. It may be empty. */
const char *unfinished_waves_text(Arena *arena, const EventLog *events);

/* Whether a file's device code, if it has any, runs on `device`. Else the verdict is
 * "wrong-target". This holds for a GPU just as well. */
MUST_CHECK bool code_runs_on(const Container *code, const char *name, Target device,
                             Verdict *verdict);
/* The same for the CPU device, for which code with AddressSanitizer is "unsupported". */
MUST_CHECK bool cpu_device_accepts(const Container *code, const char *name, Target device,
                                   Verdict *verdict);
