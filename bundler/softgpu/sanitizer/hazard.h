/* What a detector has found, and its words. All of these are plain values. */
#pragma once

#include "softgpu/isa/op.h"
#include "softgpu/symbolizer.h"

/* One piece of the device's work: a kernel's launch, a copy, a fill, or a call's own access. */
typedef struct {
    const HostCall *call; /* that asked for it; may be NULL */
    uint32_t stream;      /* 0 for the null stream, and from 1 in the order of their creation */

    /* Of a launch. The object and the name must last as long as the table. */
    const LoadedObject *object; /* may be NULL */
    const char *kernel;         /* its symbol; NULL if it is no launch */
    uint32_t grid[3];           /* as in Dispatch */
    uint32_t workgroup[3];
} Task;

/* One of a hazard's two places. */
typedef struct {
    const Task *task; /* from finding_table_task */
    /* A literal that follows the doer's name, where "it" is the Location: "writes it", "loads it",
     * "branches on its value", "copies its value to the host". */
    const char *deed;

    /* In a launch: */
    uint64_t pc;
    uint64_t workgroup; /* its number in the grid's order */
    uint16_t wave;      /* in the workgroup */
    uint8_t wave_size;
    uint8_t lane; /* or WHOLE_WAVE */
} Site;

enum { WHOLE_WAVE = UINT8_MAX };

/* Where the wave is now. */
Site site_of_wave(const Task *task, const Wave *wave, const Op *op, unsigned lane,
                  const char *deed);

typedef enum {
    LOCATION_MEMORY,
    LOCATION_LDS,
    LOCATION_SCRATCH,
    LOCATION_SGPR,
    LOCATION_VGPR,
    LOCATION_AGPR,
} LocationKind;

/* What a hazard is about. It stays good after its allocation is freed. */
typedef struct {
    LocationKind kind;
    uint64_t offset;       /* of the first such byte, or a register's number as code names it */
    Allocation allocation; /* that a LOCATION_MEMORY is in; `{0}` for the host's own memory */
} Location;

/* `address` is an offset in LDS and scratch. */
Location location_of_address(const Memory *memory, AddressSpace space, uint64_t address);

typedef struct {
    FindingKind kind;
    /* A race's accesses in either order; a wait's load, then its use; an uninitialized value's
     * read, then its use. */
    Site sites[2];
    Location location;
    const char *cause; /* a literal that ends the message, "no barrier is between them"; or NULL */
    uint64_t count;    /* of accesses or uses that this stands for, at least 1 */
} Hazard;

/* Its texts live in the symbolizer, and its count is 0. */
Finding hazard_describe(Symbolizer *symbolizer, const Hazard *hazard);
