/* Some assembly, with an answer that was worked out without the device. */
#pragma once

#include "support/rig.h"

/* The sources are in v2, v4 and v6, and in s2, s4 and s6. The answer is in v8, which was OLD. */
typedef struct {
    const char *assembly;
    uint64_t sources[3];
    uint32_t answer;
    const char *targets; /* a pattern, or NULL for all */
} Case;

#define OLD 0xaaaabbbb
#define ONE 0x3f800000
#define TWO 0x40000000
#define INFINITE 0x7f800000
#define QUIET_NAN 0x7fc00000
#define MINUS 0x80000000
#define SCALAR(text) text "\nv_mov_b32 v8, s8"
#define SCC(text) SCALAR(text "\ns_cselect_b32 s8, 1, 0")
#define HIGH_WORD(text) text "\nv_mov_b32 v8, v9"
#define MASK(text) text "\nv_cndmask_b32 v8, 0, 1, vcc"
#define WIDE(text) text "\nv_xor_b32 v8, v8, v9"

/* Fails the test unless each case gives its answer on each of those targets: in lane 37 of a wave
 * of 64, or lane 21 of one of 32. Each byte of the LDS starts as its offset. */
void cases_check(const Case *cases, size_t count, const char *(*target)(size_t), unsigned lanes);
