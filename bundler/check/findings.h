/* The sanitizer's findings, once they have come back from the device. */
#pragma once

#include "softgpu/event_log.h"

/* A copy whose texts are valid UTF-8. */
Findings findings_copy(Arena *arena, Findings findings);

/* Of the findings that are listed. */
size_t findings_of_kind(Findings findings, FindingKind kind);

/* "race in reduce(float*), 192 times" */
const char *finding_title(Arena *arena, const Finding *finding);
/* "kernels/reduce.hip:14: ds_write_b32 at reduce+0x54", which an editor can follow. */
const char *finding_site_text(Arena *arena, FindingSite site);
/* "and 3 more findings" */
const char *omitted_findings_text(Arena *arena, uint64_t count);
/* All of that, with the messages, a line each. None is escaped. */
Strings findings_lines(Arena *arena, Findings findings);
