/* An instruction as decoded: every field resolved, so that executing it looks nothing up. An op
 * that names a register beyond its allotment only stops the wave, so no other checks its indices.
 */
#pragma once

#include "softgpu/isa/family.h"
#include "softgpu/isa/ramp.h"
#include "softgpu/memory.h"

/* Says which of an op's fields have a meaning. */
typedef enum __attribute__((packed)) {
    OP_STOP, /* illegal or unsupported: none do */
    OP_SCALAR,
    OP_VECTOR,
    OP_MATRIX,
    /* The rest have MemoryFields, and differ in how they find an address. */
    OP_SCALAR_MEMORY,
    OP_LDS,
    OP_FLAT,
    OP_GLOBAL,
    OP_SCRATCH,
    OP_BUFFER,
} OpKind;

/* What a kernel's descriptor gives each of its waves. */
typedef struct {
    uint16_t lanes;
    uint8_t sgprs;
    uint8_t first_special; /* every wave has the SGPRs from here on, such as VCC, M0 and EXEC */
    uint16_t vgprs;        /* with the AGPRs, which are other names for the upper ones */
    uint16_t first_agpr;   /* the VGPR that a0 names */
} Allotment;

typedef enum __attribute__((packed)) { FILE_SGPR, FILE_VGPR, FILE_AGPR, FILE_SCC } RegisterFile;

enum { USE_READ = 1, USE_WRITE = 2 };

/* An operand's place in its instruction: 0 to 2 for a source, or this. */
enum { SLOT_DESTINATION = 3 };

/* A run of registers that an instruction names, or uses without naming, as it does EXEC. Inactive
 * lanes of a vector register that is written stay as they are. Of a scalar move relative to M0, it
 * is the register that M0 is added to. */
typedef struct {
    uint16_t index; /* in the wave's `scalar` or `vector` */
    uint8_t count;
    RegisterFile file;
    uint8_t use;
    uint8_t slot;
} Operand;

static inline bool operand_is_vector(const Operand *operand)
{
    return operand->file == FILE_VGPR || operand->file == FILE_AGPR;
}

enum { OPERAND_LIMIT = 10 };

typedef enum __attribute__((packed)) {
    SOURCE_NONE,
    SOURCE_VECTOR,
    SOURCE_SCALAR,
    SOURCE_CONSTANT,
    SOURCE_VCCZ,
    SOURCE_EXECZ,
    SOURCE_SCC,
} SourceKind;

/* A part of a register. */
typedef enum __attribute__((packed)) {
    PART_WHOLE,
    PART_BYTE_0,
    PART_BYTE_1,
    PART_BYTE_2,
    PART_BYTE_3,
    PART_LOW,
    PART_HIGH,
    PART_LOW_TWICE, /* these three make a pair */
    PART_HIGH_TWICE,
    PART_SWAPPED,
} Part;

/* What becomes of the rest of a register when a part is written. */
typedef enum __attribute__((packed)) { REST_ZERO, REST_SIGN, REST_KEPT } Rest;

/* In the order in which they apply. */
enum {
    MODIFY_EXTEND = 1 << 0, /* the part's sign */
    MODIFY_WIDEN = 1 << 1,  /* from f16 to f32 */
    MODIFY_ABS = 1 << 2,
    MODIFY_NEGATE = 1 << 3,
    MODIFY_NEGATE_HIGH = 1 << 4, /* the upper value of a pair */
};

typedef struct {
    uint64_t constant; /* of any other kind it is 0, once the op's registers are bound */
    uint16_t index;    /* of a register */
    SourceKind kind;
    Type type;
    Part part;
    uint8_t modifiers;
    uint8_t slot;
    uint8_t scalar; /* `index` if it is a scalar register, and otherwise SGPR_ZERO */
    Row *rows; /* or NULL: the value that it last had, if that is not simply in a vector register */
} Source;

/* Why a vector instruction cannot take the fast path. An op has the reasons that could apply to
 * it, and a wave those that hold now. */
enum {
    SLOW_MODIFIED = 1 << 0,    /* it has modifiers, SDWA or DPP; this always holds */
    SLOW_SINGLE_MODE = 1 << 1, /* f32 is rounded or flushed in an unusual way */
    SLOW_DOUBLE_MODE = 1 << 2, /* f64 and f16 are */
    SLOW_NOT_IEEE = 1 << 3,    /* no NaN signals */
};

/* Data-parallel primitives: the first source comes from another lane. */
typedef struct {
    bool enabled;
    bool zero_missing;            /* a lane with no source gets 0, instead of being left out */
    bool fetch_inactive;          /* an inactive lane is a source like any other */
    uint64_t written;             /* the lanes that its masks of rows and banks leave */
    int8_t from[WAVE_SIZE_LIMIT]; /* each lane's source, or -1 */
} Dpp;

/* Which registers of a move M0 is added to. */
enum {
    RELATIVE_SOURCE = 1 << 0,
    RELATIVE_DESTINATION = 1 << 1,
    RELATIVE_APART = 1 << 2, /* each half of M0 holds an index, the source's first */
};

/* A plain op finds a source's rows at `offset`, plus the wave's address if they are the wave's. */
typedef struct {
    uint64_t offset;
    uint64_t in_wave; /* all ones, or 0 */
} RowPlace;

typedef struct {
    uint16_t mask_destination; /* the scalar pair for a comparison or a carry */
    uint8_t slow_reasons;
    uint8_t words; /* how many vector registers it writes */
    bool gives_mask;
    bool clamp;
    uint8_t scale; /* the result times 1, 2, 4 or 1/2 */
    Part part;     /* of the destination */
    Rest rest;
    uint8_t relative;
    bool stages;      /* it is plain once its modified sources are in their `rows` */
    bool is_pair;     /* it is PACKED, and each half is plain */
    bool has_scalars; /* whose `rows` may be out of date */
    RowPlace places[3];
    Source high[3]; /* the sources of a PACKED instruction's second half */
    Dpp dpp;
} VectorFields;

enum { ANY_COUNT = UINT8_MAX };

typedef struct {
    uint8_t limits[COUNTER_LIMIT]; /* ANY_COUNT for a counter that is not waited for */
} WaitFields;

/* The waves that an access is coherent among, or that a cache operation reaches. */
typedef enum __attribute__((packed)) {
    SCOPE_WAVE,
    SCOPE_WORKGROUP,
    SCOPE_AGENT,
    SCOPE_SYSTEM
} Scope;

enum { NO_REGISTER = UINT16_MAX };

/* A stretch of host memory in which an access of a given size is allowed at offsets 0 to `last`. */
typedef struct {
    uint8_t *base;
    uint32_t last;  /* below 2^31 */
    bool is_device; /* so the host makes no atomics in it */
} Window;

typedef struct {
    uint16_t address; /* vector, or NO_REGISTER */
    uint16_t index;   /* vector, or NO_REGISTER: a buffer's record */
    uint16_t base;    /* scalar, or NO_REGISTER: an address or a buffer descriptor */
    uint16_t data[2];
    bool returns;  /* it writes the destination */
    bool coherent; /* it sees other workgroups' stores, so a loop around it may be waiting */
    bool to_lds;
    uint8_t plain_size; /* of an unobserved load or store that does nothing else; or 0 */
    Scope scope;
    MemoryHint hint;
    /* The window that it last found, which holds for that grid until something is removed. */
    Window window;
    const Grid *window_grid;
    uint64_t window_removals;
    uint64_t polled; /* a digest of what it last read */
} MemoryFields;

/* A signature has a bit for each vector register, modulo 64, so that one test shows most ops to be
 * of no interest to an observer. Two bits also stand for more. */
#define SIGNATURE_ANY (UINT64_C(1) << 63)     /* every op has it, and so does any scalar register */
#define SIGNATURE_NOTABLE (UINT64_C(1) << 62) /* of ops that are counted, access, call or jump */

static inline uint64_t operand_signature(const Operand *operand)
{
    if (!operand_is_vector(operand))
        return SIGNATURE_ANY;
    const uint64_t bits = UINT64_MAX >> (64 - operand->count);
    return bits << operand->index % 64 | bits >> (64U - operand->index) % 64;
}

struct Op {
    Execute *execute;
    uint64_t signature;
    RampFields ramps;
    unsigned traits;
    int32_t immediate; /* an offset, a constant or a predicate */
    uint16_t destination;
    uint16_t opcode;
    Source sources[3];
    union {
        VectorFields vector;
        struct {
            MatrixFields matrix;
            Source scales[2]; /* of A and B, in their slots; or SOURCE_NONE */
        };
        MemoryFields memory;
        WaitFields wait;
        Op *target; /* where a branch last went */
    };
    const Operation *operation;
    OpKind kind;
    unsigned encoding;              /* of its row: VOP2 even when written as VOP3 */
    const Instruction *instruction; /* NULL if it is illegal */
    uint64_t pc;
    uint8_t size;     /* in bytes; 0 if the next op is of the same instruction */
    uint8_t counters; /* a bit for each that counts it until it is complete */
    bool in_order;    /* it completes after the earlier ones that do so on its counter */
    uint8_t operand_count;
    Allotment allotment; /* that it was decoded for */
    Operand operands[OPERAND_LIMIT];
};
