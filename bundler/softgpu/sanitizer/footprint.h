/* The bytes that an instruction's lanes touch, by lines of 64. */
#pragma once

#include "softgpu/isa/observer.h"

enum { LINE_SIZE = 64 };

/* Says which lane touched a byte of a line, where consecutive lanes touch consecutive bytes. */
typedef struct {
    uint8_t lane;
    int8_t start; /* where that lane's bytes do, from the line's start */
    uint8_t size; /* of each lane's; 0 if the lanes lie otherwise */
} LaneLayout;

typedef struct {
    uint64_t bytes; /* a bit for each */
    int32_t line;   /* counted from the one in which the first lane starts */
    LaneLayout layout;
} Touch;

/* A line may occur more than once. */
typedef struct {
    uint64_t lanes;
    uint32_t size;
    uint32_t start; /* of the first lane, in its line */
    uint32_t count;
    Touch touches[2 * WAVE_SIZE_LIMIT];
    uint32_t distances[WAVE_SIZE_LIMIT]; /* from the first lane */
} Footprint;

/* Kernels repeat a few patterns at many addresses. Start it zeroed. */
typedef struct {
    Footprint slots[512];
} FootprintCache;

/* It is good until the next call. */
const Footprint *footprint_of(FootprintCache *cache, const MemoryAccess *access);

/* Where the first lane starts. */
uint64_t access_start(const MemoryAccess *access);

/* The bits of those of the `size` bytes at `address` that are in the line which starts at `line`.
 */
static inline uint64_t bytes_in_line(uint64_t line, uint64_t address, uint64_t size)
{
    if (address >= line + LINE_SIZE || address + size <= line)
        return 0;
    uint64_t from = address > line ? UINT64_MAX << (address - line) : UINT64_MAX;
    uint64_t end = address + size - line;
    return end < LINE_SIZE ? from & ~(UINT64_MAX << end) : from;
}
