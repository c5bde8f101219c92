/* Much of a kernel computes indices and addresses, which rise evenly from lane to lane. A register
 * that holds such a value is kept as a *ramp*: its row is out of date, and the wave has only the
 * value at both ends of each 16 lanes. An operation that keeps ramps computes just those ends, and
 * an access checks just those. For any other op, the rows are first filled in.
 *
 * A ramp is always *gentle*: within 16 lanes, only its low 23 bits change. So it is a straight line
 * in the integers, whether it is read as signed, as unsigned or as 24 bits. */
#pragma once

#include "softgpu/isa/operation.h"

enum {
    RAMP_LANES = 16,
    RAMP_BITS = 23,
    RAMP_LIMIT = 64, /* only the first so many VGPRs can be ramps */
};

/* Of the lanes 0, 15, 16, 31, 32, 47, 48 and 63. A wave of 32 has its own four twice. */
typedef uint32_t __attribute__((vector_size(32))) Ends;

/* Their places within their 16 lanes. */
#define RAMP_ENDS ((Ends){0, 15, 0, 15, 0, 15, 0, 15})

/* How an op stands to ramps. Each set has a bit for each VGPR that can be one. */
typedef struct {
    uint64_t taken;  /* those that it can read as ramps */
    uint64_t others; /* those that it uses in any other way */
    uint64_t kept;   /* those of `others` whose old values matter even if every lane is active */
    uint16_t sources[3]; /* where in the wave's `ends` each is, in bytes; or where zeros are */
    Execute *on_rows;    /* of an op that has ramps_to_rows go before it */
    int64_t credit;      /* how much more often it may fail to keep ramps before it stops trying */
} RampFields;
