/* Runs a few instructions as a kernel under the sanitizer, and compares what it finds. */
#pragma once

#include "softgpu/event_log.h"

/* The instructions are separated by semicolons. They start with v0 as the work-item's number, v1
 * as 4 times that and v2 as 16 times; s[0:1] as 1000 bytes of device memory that nothing wrote and
 * s[4:7] as a buffer of them; s[2:3] as memory of the host's; and s20 as the workgroup's number.
 * There are 1024 bytes of LDS and 64 of scratch. The device memory is then copied to the host. */
typedef struct {
    const char *assembly;
    const char *sites; /* the two mnemonics of each finding, with spaces between all */
} HazardCase;

/* Only findings of that kind count. On RDNA, 32 work-items make a wave of 32. */
void assert_hazards(const char *target, FindingKind kind, uint32_t workgroups, uint32_t work_items,
                    const HazardCase *cases, size_t count);

#define ASSERT_HAZARDS(target, kind, work_items, cases)                                            \
    assert_hazards((target), (kind), 1, (work_items), (cases), COUNT_OF(cases))
