/* Tells a load that waits for a flag from one that reads data. Within a workgroup an atomic or
 * volatile load is often the same instruction as a plain one, but only it can keep a loop going on
 * one address: a compiler moves any other out of the loop. */
#pragma once

#include "softgpu/isa/wave.h"

typedef enum __attribute__((packed)) {
    LOOP_UNKNOWN,
    LOOP_NONE,
    LOOP_FIXED,       /* it only reads, and the load's address registers do not change in it */
    LOOP_UNOPTIMIZED, /* its variables are in memory, so only running it tells */
} LoopKind;

typedef struct {
    uint64_t pc;
    LoopKind loop;
    bool strides;  /* from lane to lane, or from one execution to the next in a turn */
    uint64_t turn; /* of its last execution */
    uint64_t address;
} PolledLoad;

/* What is known of recent loads. Start it zeroed. */
typedef struct {
    PolledLoad loads[1024];
} Polling;

/* Call it for each flat load. `turn` changes with the wave, and when that writes or passes a
 * barrier. */
void polling_note(Polling *polling, uint64_t pc, uint64_t turn, const MemoryAccess *access);

/* `pc` is that of a load in the wave's kernel. */
bool polling_includes(Polling *polling, const Wave *wave, uint64_t pc);
