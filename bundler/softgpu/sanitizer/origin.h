/* Where an undefined value came from, small enough to keep for each lane and each word. */
#pragma once

#include "softgpu/sanitizer/finding.h"

/* What is the same whenever one instruction of one task reaches one allocation. */
typedef struct Accessor Accessor;

/* One work-item's access. */
typedef struct {
    const Accessor *accessor; /* NULL for none */
    uint64_t workgroup : 48;
    uint64_t wave : 8;
    uint64_t lane : 8;
} Instance;

/* What a read of unwritten bytes had around it. Padding lies among bytes that were written. */
typedef enum {
    READ_ALONE,
    READ_BESIDE_WRITTEN, /* in the same aligned 16 bytes */
    READ_WITH_WRITTEN,   /* in the same access */
} Surroundings;

typedef struct {
    Instance read;
    uint64_t offset : 56; /* in its allocation, LDS or scratch */
    uint64_t surroundings : 2;
    uint64_t computed : 1; /* something other than moves, shifts and masks has been done to it */
    uint64_t selected : 1; /* it only chose the side of a branch that gave this value */
} Origin;

/* Start it as `{0}`. */
typedef struct {
    void *tree;
} Accessors;

void Accessors_cleanup(Accessors *accessors);

/* `site` as an instance, which lasts as long as `accessors`. The location's offset is not kept. */
Instance instance_of(Accessors *accessors, const Site *site, const Location *location);
Site instance_site(Instance instance, const char *deed);

/* `cause` is as in a Hazard. */
void origin_report(FindingTable *findings, const Origin *origin, Site use, const char *cause,
                   uint64_t count);
