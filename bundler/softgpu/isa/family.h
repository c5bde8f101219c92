/* A family of processors, as the rest of the device sees it. Its folder holds the encodings, the
 * opcode tables, the numbering of registers and a kernel's start-up state. */
#pragma once

#include "softgpu/isa/matrix.h"
#include "softgpu/isa/operation.h"

typedef struct Decoder Decoder;
typedef struct Grid Grid;

enum { ENCODING_LIMIT = 24, OPCODE_LIMIT = 1024 };

/* A row of an opcode table: a name at an opcode. Several may share an operation. */
typedef struct {
    /* A `*` stands for the variant's name, or else for the encoding's, such as "global". */
    const char *name;
    unsigned encodings; /* a bit for each of the family's that has it */
    uint16_t opcode;
    const Operation *operation; /* NULL if it is unsupported */
    unsigned traits;
    unsigned needs;              /* features of the processor */
    const Operation *saturating; /* what an integer instruction does with its clamp bit set */
    const char *const *variants; /* the row covers an opcode for each, up to a NULL */
    /* Reads the fields that mean something else here than in the rest of the encoding. It is called
     * once the family has decoded the instruction like any other. */
    void (*refine)(Decoder *decoder);
    MatrixShape matrix;
} Instruction;

typedef struct {
    const char *name; /* in the manual's table of coverage */
    const Instruction *rows;
    size_t count;
} OpcodeTable;

#define OPCODE_TABLE(name, rows) {(name), (rows), COUNT_OF(rows)}

/* A buffer descriptor. */
typedef struct {
    uint64_t base;
    uint32_t stride;
    uint32_t records;
    bool swizzled;
    bool adds_lane;        /* to the index */
    uint32_t index_stride; /* how many records are interleaved, if it is swizzled */
} Buffer;

typedef struct Family {
    const OpcodeTable *const *tables; /* up to a NULL */
    /* What a `*` in a row's name stands for in an encoding. */
    const char *(*encoding_name)(unsigned encoding);
    /* Reads one instruction, and fills in the decoder's op. */
    void (*decode)(Decoder *decoder);
    Buffer (*read_buffer)(const uint32_t words[4]);

    /* Reads the grid's descriptor, and sets its `allotment` and `user_sgprs`. It may move `entry`,
     * or refuse the kernel. */
    bool (*start_grid)(Grid *grid, Stop *stop);
    /* Gives a wave, whose registers are zero but for EXEC, its mode and what a kernel starts with.
     */
    void (*start_wave)(const Grid *grid, Wave *wave);
} Family;
