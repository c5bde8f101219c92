/* The state of a running wave, and how an instruction ends its turn. */
#pragma once

#include "softgpu/isa/observer.h"
#include "softgpu/isa/op.h"
#include "softgpu/isa/set.h"

#include <string.h>

#define ALL_LANES UINT64_MAX

enum {
    /* Where operations find these. A family that numbers them otherwise translates. */
    SGPR_VCC = 106,
    SGPR_M0 = 124,
    SGPR_EXEC = 126,
    SGPR_COUNT = 128,
    SGPR_NULL = SGPR_COUNT,      /* takes the results that are dropped, and is never an operand */
    SGPR_ZERO = SGPR_COUNT + 16, /* a pair that nothing writes, beyond what a load may drop */
    VGPR_COUNT = 512,
    VGPR_TEMPORARY = VGPR_COUNT - 1, /* within an instruction, of a wave that has no AGPRs */
    NAMED_VGPR_LIMIT = 256,          /* an instruction can name so many VGPRs, and as many AGPRs */
    /* Some code reads a whole operand's worth where it needs less, so both files have spares. */
    SPARE_REGISTERS = 16,
};

/* Fields of the MODE register. */
enum {
    MODE_ROUND_SINGLE = 0, /* shifts of two-bit fields */
    MODE_ROUND_DOUBLE = 2,
    MODE_DENORMAL_SINGLE = 4,
    MODE_DENORMAL_DOUBLE = 6,
    MODE_CLAMP_NAN = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_F16_SATURATES = 1 << 23,
    MODE_INDEXED = 1 << 27,
    MODE_SKIPS_VECTORS = 1 << 28,
};

/* Where a kernel is told that its scratch is. It is only a name: nothing is there. */
#define SCRATCH_ADDRESS UINT64_C(0xf00000000000)

typedef enum {
    WAVE_READY,
    WAVE_WAITING, /* ready, but it seems to be waiting for another wave */
    WAVE_AT_BARRIER,
    WAVE_ENDED,
    WAVE_STOPPED,
} WaveState;

/* How far a wave is through a barrier that it signals first and waits for later. */
typedef enum __attribute__((packed)) {
    BARRIER_UNSIGNALLED,
    BARRIER_SIGNALLED,
    BARRIER_COMPLETE, /* all have signalled, and it has yet to wait */
} BarrierPhase;

/* What the waves of one workgroup share. */
typedef struct Workgroup {
    Grid *grid;
    const InstructionSet *set;
    const Memory *memory;
    struct Code *code;
    Stop *stop;
    uint32_t id[3];
    uint32_t size[3];
    uint8_t *lds;
    uint32_t lds_size;
    bool is_signalled; /* its barrier, by some wave */
    uint64_t number;   /* in the grid's order */
    void *observed;    /* the observer's own */
    /* NULL, or for each wave the signature of the ops that the observer needs to hear of. It starts
     * with all bits set, and the observer's hooks may change it. */
    const uint64_t *interests;
} Workgroup;

/* What a register holds of a value from beyond the allotment. See stray.h. */
typedef struct {
    uint64_t lanes;
    const Op *move;  /* that read it */
    uint64_t number; /* of the register that it was to read */
} Stray;

struct Wave {
    Workgroup *workgroup;
    const Observer *observer; /* or NULL */
    Op *next;                 /* where it goes on */
    WaveState state;
    uint32_t index; /* in the workgroup */
    uint64_t lanes; /* all that it has */
    uint8_t size;   /* how many those are */
    uint32_t mode;
    uint8_t slow_reasons;
    bool scc;
    BarrierPhase barrier;
    bool spins;            /* it has been WAVE_WAITING since it started or last left a barrier */
    uint64_t awaited;      /* how many arrivals at a grid's barrier let it go on; 0 if at none */
    uint32_t spin;         /* grows while it polls memory */
    uint32_t stray_count;  /* of registers; `strays` means nothing while it is 0 */
    uint32_t scratch_size; /* for each lane, in bytes */
    Row *scratch;          /* a row for each word */
    uint64_t ramps;        /* the VGPRs that are in `ends`, and not in `vector` */
    _Alignas(Row) uint32_t scalar[SGPR_ZERO + 2];
    _Alignas(sizeof(Ends)) Ends ends[RAMP_LIMIT + 2]; /* the last two stay zero */
    Row vector[VGPR_COUNT + SPARE_REGISTERS];
    Stray strays[SGPR_COUNT + SPARE_REGISTERS + VGPR_COUNT]; /* the scalar registers' first */
};

static inline uint64_t wave_pair(const Wave *wave, unsigned index)
{
    uint64_t value;
    memcpy(&value, &wave->scalar[index], sizeof value);
    return value;
}

static inline void wave_set_pair(Wave *wave, unsigned index, uint64_t value)
{
    memcpy(&wave->scalar[index], &value, sizeof value);
}

/* A mask takes two registers in a wave of 64, and one in a wave of 32. */

static inline uint64_t wave_mask(const Wave *wave, unsigned index)
{
    return wave_pair(wave, index) & wave->lanes;
}

static inline void wave_set_mask(Wave *wave, unsigned index, uint64_t lanes)
{
    if (UNLIKELY(wave->size == 32))
        wave->scalar[index] = (uint32_t)lanes;
    else
        wave_set_pair(wave, index, lanes);
}

static inline uint64_t wave_exec(const Wave *wave)
{
    return wave_mask(wave, SGPR_EXEC);
}

static inline bool wave_is_whole(const Wave *wave)
{
    return !(wave->lanes & ~wave_pair(wave, SGPR_EXEC));
}

/* `count` is 1 to 64. */
static inline uint64_t first_lanes(unsigned count)
{
    return ALL_LANES >> (WAVE_SIZE_LIMIT - count);
}

/* The lowest lane in the set, or 0 if it is empty. */
static inline unsigned first_lane(uint64_t lanes)
{
    return lanes ? (unsigned)__builtin_ctzll(lanes) : 0;
}

static inline bool has_lane(uint64_t lanes, unsigned lane)
{
    return lanes >> lane & 1;
}

/* The value of a source that is not a vector register. */
static inline uint64_t wave_read(const Wave *wave, const Source *source, unsigned words)
{
    if (UNLIKELY(source->kind > SOURCE_CONSTANT))
        return source->kind == SOURCE_SCC
                   ? wave->scc
                   : wave_mask(wave, source->kind == SOURCE_VCCZ ? SGPR_VCC : SGPR_EXEC) == 0;
    if (words == 2)
        return wave_pair(wave, source->scalar) | source->constant;
    return wave->scalar[source->scalar] | (uint32_t)source->constant;
}

static inline void wave_write(Wave *wave, unsigned index, unsigned words, uint64_t value)
{
    if (words == 2)
        wave_set_pair(wave, index, value);
    else
        wave->scalar[index] = (uint32_t)value;
}

/* Whether its workgroup's barrier no longer waits for it, though it has not ended. */
static inline bool wave_has_arrived(const Wave *wave)
{
    return wave->state == WAVE_AT_BARRIER ||
           (wave->barrier == BARRIER_SIGNALLED && wave->state < WAVE_ENDED);
}

/* Call it for each wave of a workgroup, once all have arrived or ended. */
static inline void wave_complete_barrier(Wave *wave)
{
    wave->workgroup->is_signalled = false;
    wave->barrier = wave->state == WAVE_AT_BARRIER ? BARRIER_UNSIGNALLED : BARRIER_COMPLETE;
    if (wave->state == WAVE_AT_BARRIER)
        wave->state = WAVE_READY;
}

void wave_set_size(Wave *wave, unsigned size);
void wave_set_mode(Wave *wave, uint32_t mode);
/* Gives each lane of a VGPR its x, y and z in ten bits each, or the first `axes` of them. */
void wave_pack_work_item_ids(Wave *wave, unsigned axes, unsigned index);

/* Each of these returns what an Execute function should. */

/* Ends the wave's turn after `op`. */
Op *wave_pause(Wave *wave, Op *op, WaveState state);
/* Notes that `op` read something that another wave may change, and pauses if it keeps doing so. */
Op *wave_poll(Wave *wave, Op *op, uint64_t digest);
/* Adds to the signs that the wave is waiting. True once there are enough. */
bool wave_spins_too_long(Wave *wave, uint32_t amount);
/* Stops the dispatch at `op`. */
Op *wave_stop(Wave *wave, const Op *op, StopKind kind, const char *detail);

typedef struct {
    AddressSpace space;
    Access access;
    uint64_t address;
    uint32_t size;
    unsigned lane;
    const char *detail; /* or NULL */
} Fault;

Op *wave_fault(Wave *wave, const Op *op, Fault fault);
