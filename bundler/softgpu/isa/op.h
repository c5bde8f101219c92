/* An instruction as decoded: every field resolved, so that executing it looks nothing up. Each
 * register index in it, plus the most registers that any instruction takes, is inside the Wave. */
#pragma once

#include "softgpu/isa/instruction.h"
#include "softgpu/memory.h"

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
    uint64_t constant;
    uint16_t index; /* of a register */
    SourceKind kind;
    Type type;
    Part part;
    uint8_t modifiers;
} Source;

/* Why a vector instruction cannot take the short way. An op has the reasons that could apply to
 * it, and a wave those that hold now. */
enum {
    CARE_MODIFIED = 1 << 0,    /* it has modifiers, SDWA or DPP; this always holds */
    CARE_SINGLE_MODE = 1 << 1, /* f32 is rounded or flushed in an unusual way */
    CARE_DOUBLE_MODE = 1 << 2, /* f64 and f16 are */
    CARE_INDEXED = 1 << 3,     /* registers are indexed by M0 */
};

/* Data-parallel primitives: the first source comes from another lane. */
typedef struct {
    bool enabled;
    bool zero_missing; /* a lane with no source gets 0, instead of being left out */
    uint16_t control;
    uint8_t rows;  /* which groups of 16 lanes are written */
    uint8_t banks; /* which groups of 4 within each */
} Dpp;

typedef struct {
    uint16_t mask_destination; /* the scalar pair for a comparison or a carry */
    uint8_t care;
    uint8_t words; /* how many vector registers it writes */
    bool gives_mask;
    bool clamp;
    uint8_t scale; /* the result times 1, 2, 4 or 1/2 */
    Part part;     /* of the destination */
    Rest rest;
    Dpp dpp;
    Source high[3]; /* the sources of a PACKED instruction's second half */
} VectorFields;

typedef struct {
    uint8_t broadcast_size;  /* CBSZ: 2^n blocks share one block's A */
    uint8_t broadcast_block; /* ABID: which one */
    uint8_t b_pattern;       /* BLGP: how B's lanes are rearranged */
} MatrixFields;

enum { NO_REGISTER = UINT16_MAX };

typedef struct {
    uint16_t address; /* vector, or NO_REGISTER */
    uint16_t index;   /* vector, or NO_REGISTER: a buffer's record */
    uint16_t base;    /* scalar, or NO_REGISTER: an address or a buffer descriptor */
    uint16_t data[2];
    bool returns;  /* it writes the destination */
    bool coherent; /* it sees other workgroups' stores, so a loop around it may be waiting */
    bool to_lds;
    MemoryHint hint;
    uint64_t polled; /* a digest of what it last read */
} MemoryFields;

struct Op {
    Execute *execute;
    const Operation *operation;
    int32_t immediate; /* an offset, a constant or a predicate */
    uint16_t destination;
    uint16_t opcode;
    Source sources[3];
    union {
        VectorFields vector;
        MatrixFields matrix;
        MemoryFields memory;
        Op *target; /* where a branch last went */
    };
    unsigned traits;
    Encoding encoding;              /* of its row: VOP2 even when written as VOP3 */
    const Instruction *instruction; /* NULL if it is illegal */
    uint64_t pc;
    uint8_t size; /* in bytes */
};
