/* The instruction tables. An Instruction is a row: a name at an opcode. It points to an Operation,
 * which says what is done, and which several rows may share. A Family is one file's rows. */
#pragma once

#include "softgpu/dispatch.h"

typedef struct Op Op;
typedef struct Wave Wave;

/* One vector register: a word for each lane. Wider values take several rows, the low one first. */
typedef struct {
    _Alignas(64) uint32_t lane[WAVE_SIZE];
} Row;

/* Bits, since one row may serve several. VOP1, VOP2 and VOPC rows also serve as VOP3. */
typedef enum {
    SOP1 = 1 << 0,
    SOP2 = 1 << 1,
    SOPC = 1 << 2,
    SOPK = 1 << 3,
    SOPP = 1 << 4,
    SMEM = 1 << 5,
    VOP1 = 1 << 6,
    VOP2 = 1 << 7,
    VOPC = 1 << 8,
    VOP3 = 1 << 9,
    VOP3P = 1 << 10,
    DS = 1 << 11,
    FLAT = 1 << 12,
    GLOBAL = 1 << 13,
    SCRATCH = 1 << 14,
    MUBUF = 1 << 15,
    MTBUF = 1 << 16,
    MIMG = 1 << 17,
} Encoding;

enum { ENCODING_COUNT = 18, OPCODE_LIMIT = 1024 };

/* Sets of processors. */
enum {
    GFX90A = 1 << ARCHITECTURE_GFX90A,
    GFX942 = 1 << ARCHITECTURE_GFX942,
    GFX950 = 1 << ARCHITECTURE_GFX950,
    FROM_GFX942 = GFX942 | GFX950,
};

/* An operand's type gives its width and what a constant or a modifier means for it. */
typedef enum __attribute__((packed)) {
    TYPE_NONE,
    TYPE_MASK, /* one bit for each lane, in a pair of scalar registers */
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

/* How many registers it takes. */
static inline unsigned type_words(Type type)
{
    return type >= TYPE_U64 || type == TYPE_MASK ? 2 : 1;
}

/* What sets a row apart from others with the same operation. */
typedef enum {
    ACCUMULATES = 1 << 0,   /* the last source is the destination */
    LITERAL_B = 1 << 1,     /* the second source follows the instruction */
    LITERAL_C = 1 << 2,     /* the third does */
    KEEPS_HALF = 1 << 3,    /* a 16-bit result leaves the register's other half alone */
    WRITES_EXEC = 1 << 4,   /* a comparison's mask also goes to EXEC */
    READS_VCC = 1 << 5,     /* as the lane function's `extra` */
    TRUTH_TABLE = 1 << 6,   /* the modifier fields are the lane function's `extra` */
    SCALAR_RESULT = 1 << 7, /* a vector instruction that writes a scalar register */
    PACKED = 1 << 8,        /* done twice: on two halves, or on two registers */
    MIXED = 1 << 9,         /* each source is an f32 or either f16 half */
    FROM_AGPR = 1 << 10,
    TO_AGPR = 1 << 11,
    SIGNED = 1 << 12,       /* a narrow load extends its sign */
    LOW_HALF = 1 << 13,     /* a transfer to or from that half of the register */
    HIGH_HALF = 1 << 14,    /* likewise; or the half that a MIXED result goes to */
    TO_LDS = 1 << 15,       /* a load that fills LDS instead of registers */
    RETURNS = 1 << 16,      /* an LDS atomic gives back the old value */
    TWICE = 1 << 17,        /* an LDS access at two offsets, which count in elements */
    TIMES_64 = 1 << 18,     /* or in 64s of them */
    BUFFERED = 1 << 19,     /* a scalar access through a buffer descriptor */
    JUMPS = 1 << 20,        /* what follows it need not be code */
    NO_VOP3 = 1 << 21,      /* nor SDWA or DPP */
    GATHERS_PAIR = 1 << 22, /* the second half of a PACKED result is the second source */
    GRID_WIDE = 1 << 23,    /* the only DS instructions that have the GDS bit */
    SWAPS = 1 << 24,        /* the source and the destination are both read and written */
    NO_ADDRESS = 1 << 25,   /* a transfer that finds its place without an address register */
    FLUSHES = 1 << 26,      /* denormals become zero, whatever MODE says */
    SELECTS = 1 << 27,      /* a minimum, maximum or median: MODE says whether a NaN can signal */
} Trait;

/* Does one decoded instruction. Returns the next, or NULL having set the wave's state. */
typedef Op *Execute(Wave *wave, Op *op);
/* Computes all 64 lanes, active or not. A mask is a row of 0 and ~0; a carry follows the result. */
typedef void LaneFunction(Row *restrict result, const Row *a, const Row *b, const Row *c,
                          uint64_t extra);
/* Which denormals are kept, and not flushed to zero. */
enum { DENORMAL_INPUTS = 1, DENORMAL_OUTPUTS = 2, DENORMAL_ALL = 3 };
/* An atomic's new value. `second` is its second operand, if it has two. */
typedef uint64_t Combine(uint64_t old, uint64_t first, uint64_t second, unsigned denormals);

typedef enum { OF_F32, OF_XF32, OF_F16, OF_BF16, OF_I8, OF_F64 } Element;

/* D = A B + C, for one or more blocks of square D. */
typedef struct {
    uint8_t side; /* of D */
    uint8_t depth;
    uint8_t blocks;
    uint8_t words;        /* of C or D in a lane */
    uint8_t factor_words; /* of A or B in a lane */
    Element element;
} MatrixShape;

typedef struct {
    Execute *execute; /* NULL for a transfer: its encoding knows how to find the addresses */

    /* Arithmetic. */
    Type result;
    Type sources[3];
    bool carries; /* it also gives a mask */
    LaneFunction *lanes;

    /* Transfers. */
    uint8_t size; /* in bytes */
    Access access;
    uint8_t data_count; /* operands of that size which it takes from registers */
    Combine *combine;

    const MatrixShape *matrix;
} Operation;

typedef struct {
    /* A `*` stands for the variant's name, or else for the encoding's, such as "global". */
    const char *name;
    unsigned encodings;
    uint16_t opcode;
    const Operation *operation; /* NULL if it is unsupported */
    unsigned traits;
    uint8_t only;                /* the processors that have it; 0 for all */
    const Operation *saturating; /* what an integer instruction does with its clamp bit set */
    const char *const *variants; /* the row covers an opcode for each, up to a NULL */
} Instruction;

typedef struct {
    const char *name;
    const Instruction *rows;
    size_t count;
} Family;

#define FAMILY(name, rows) {(name), (rows), COUNT_OF(rows)}
