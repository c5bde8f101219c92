/* What an instruction does, apart from how any family of processors encodes it. */
#pragma once

#include "softgpu/dispatch.h"
#include "softgpu/isa/host_path.h"

typedef struct Op Op;
typedef struct Wave Wave;

/* One vector register: a word for each lane. Wider values take several rows, the low one first. A
 * narrower wave leaves the upper lanes inactive. */
typedef struct {
    _Alignas(64) uint32_t lane[WAVE_SIZE_LIMIT];
} Row;

/* An operand's type gives its width and what a constant or a modifier means for it. */
typedef enum __attribute__((packed)) {
    TYPE_NONE,
    TYPE_MASK, /* one bit for each lane, in one or two scalar registers */
    TYPE_U16,
    TYPE_I16,
    TYPE_F16,
    TYPE_F16_BITS, /* an f16 that is only moved or examined */
    TYPE_BF16,
    TYPE_U32,
    TYPE_I32,
    TYPE_F32,
    TYPE_I16_PAIR,
    TYPE_F16_PAIR,
    TYPE_BF16_PAIR,
    TYPE_U64,
    TYPE_I64,
    TYPE_F64,
} Type;

static inline bool type_is_half(Type type)
{
    return type >= TYPE_U16 && type <= TYPE_BF16;
}

static inline bool type_is_float(Type type)
{
    return type == TYPE_F16 || type == TYPE_F32 || type == TYPE_F64;
}

static inline bool type_is_pair(Type type)
{
    return type >= TYPE_I16_PAIR && type <= TYPE_BF16_PAIR;
}

/* Whether MODE says how it is rounded and flushed. */
static inline bool type_has_mode(Type type)
{
    return type_is_float(type) || type == TYPE_F16_PAIR;
}

/* How many registers it takes; for a mask, at most. */
static inline unsigned type_words(Type type)
{
    return type >= TYPE_U64 || type == TYPE_MASK ? 2 : 1;
}

/* What sets an instruction apart from others with the same operation. */
typedef enum {
    ACCUMULATES = 1 << 0,   /* the last source is the destination */
    KEEPS_HALF = 1 << 1,    /* a 16-bit result leaves the register's other half alone */
    WRITES_EXEC = 1 << 2,   /* a comparison's mask also goes to EXEC */
    READS_VCC = 1 << 3,     /* as the lane function's `extra` */
    SCALAR_RESULT = 1 << 4, /* a vector instruction that writes a scalar register */
    PACKED = 1 << 5,        /* done twice: on two halves, or on two registers */
    GATHERS_PAIR = 1 << 6,  /* the second half of a PACKED result is the second source */
    SWAPS = 1 << 7,         /* the source and the destination are both read and written */
    SELECTS = 1 << 8,       /* a minimum, maximum or median: MODE says whether a NaN can signal */
    FLUSHES = 1 << 9,       /* denormals become zero, whatever MODE says */
    SIGNED = 1 << 10,       /* a narrow load or a constant extends its sign */
    LOW_HALF = 1 << 11,     /* a transfer to or from that half of the register */
    HIGH_HALF = 1 << 12,    /* likewise; or the half that a result goes to */
    TO_LDS = 1 << 13,       /* a load that fills LDS instead of registers */
    RETURNS = 1 << 14,      /* an LDS atomic gives back the old value */
    TWICE = 1 << 15,        /* an LDS access at two offsets, which count in elements */
    TIMES_64 = 1 << 16,     /* or in 64s of them */
    BUFFERED = 1 << 17,     /* a scalar access through a buffer descriptor */
    NO_ADDRESS = 1 << 18,   /* a transfer that finds its place without an address register */
    JUMPS = 1 << 19,        /* what follows it need not be code */
    FAMILY_TRAIT = 1 << 20, /* this bit and those above are for a family's own decoder */
} Trait;

/* Does one decoded instruction. Returns the next, or NULL having set the wave's state. */
typedef Op *Execute(Wave *wave, Op *op);
/* Computes the first `count` lanes, 32 or 64, active or not, and gives the mask of a comparison or
 * a carry. A source that is a mask comes as `extra`. The result may be in a source's rows. */
typedef uint64_t LaneFunction(Row *result, const Row *a, const Row *b, const Row *c, uint64_t extra,
                              unsigned count);

/* Which denormals are kept, and not flushed to zero. */
enum { DENORMAL_INPUTS = 1, DENORMAL_OUTPUTS = 2, DENORMAL_ALL = 3 };

/* An atomic operation in each of some lanes, at an aligned place. */
typedef struct {
    uint8_t *base;
    const Row *offsets;
    uint64_t lanes;
    const Row *data[2]; /* its operands */
    Row *old;           /* gets what was there */
    unsigned denormals;
    bool shared; /* other threads may use those places */
} Atomics;

/* Does them in the order of the lanes. */
typedef void Combine(const Atomics *atomics);

/* Registers that an operation uses without its instruction naming them. */
enum { IMPLICIT_SCC = 1, IMPLICIT_VCC = 2, IMPLICIT_EXEC = 4, IMPLICIT_M0 = 8 };

typedef struct Operation {
    Execute *execute; /* NULL for a transfer: its op's kind says how to find the addresses */

    /* Arithmetic. */
    Type result;
    Type sources[3];
    bool carries; /* it also gives a mask */
    LaneFunction *lanes;
    Execute *plain; /* quicker, for an op with no modifier whose other sources have their `rows` */
    /* Leads to what is quicker still where its sources are ramps, or to NULL. */
    Execute *const *on_ramps;
    uint8_t runs[4]; /* the vector registers of each source and the result, if not their type's */

    /* Transfers. */
    uint8_t size;       /* in bytes */
    uint8_t data_count; /* operands of that size which it takes from registers */
    Access access;
    Combine *combine;

    /* Beyond what its kind of op and its traits imply. */
    uint8_t reads;
    uint8_t writes;

    /* The same as compiled for each faster host path, or NULL. */
    const struct Operation *on_path[HOST_PATH_COUNT];
} Operation;

static inline const Operation *operation_on_path(const Operation *operation, HostPath path)
{
    return operation->on_path[path] ? operation->on_path[path] : operation;
}
