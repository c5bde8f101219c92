/* A family of processors, as the rest of the device sees it. Its folder holds the encodings, the
 * opcode tables, the numbering of registers and a kernel's start-up state. */
#pragma once

#include "softgpu/isa/matrix.h"
#include "softgpu/isa/operation.h"

typedef struct Decoder Decoder;
typedef struct Grid Grid;

enum { ENCODING_LIMIT = 24, OPCODE_LIMIT = 1024 };

/* A family numbers its counters of outstanding operations from 0. */
enum { COUNTER_LIMIT = 8 };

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
    const char *const *variants; /* an opcode for each, up to a NULL; "" leaves a gap */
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

/* What puts an access outside a buffer. */
typedef enum __attribute__((packed)) {
    RANGE_BY_USE,  /* its index if it has one and there is a stride, and otherwise its offset */
    RANGE_RECORD,  /* its index, or an offset that ends beyond the stride */
    RANGE_INDEX,   /* its index alone */
    RANGE_OFFSET,  /* an offset that, with the scalar one, ends beyond `records` bytes */
    RANGE_NOTHING, /* all is inside */
} BufferRange;

/* A buffer descriptor. */
typedef struct {
    uint64_t base;
    uint32_t stride;
    uint32_t records;
    bool swizzled;
    bool adds_lane; /* to the index */
    BufferRange range;
    uint32_t index_stride; /* how many records are interleaved, if it is swizzled */
    uint32_t element_size; /* and in pieces of how many bytes */
} Buffer;

typedef struct Family {
    const OpcodeTable *const *tables; /* up to a NULL */
    /* What a `*` in a row's name stands for in an encoding. */
    const char *(*encoding_name)(unsigned encoding);
    bool has_null_register; /* at the code that is otherwise M0's, which then has the next */
    /* Reads one instruction, and fills in the decoder's op, or several. */
    void (*decode)(Decoder *decoder);
    Buffer (*read_buffer)(const uint32_t words[4]);
    /* The most that each counter holds: a wave issues no more until an operation completes. */
    uint8_t counter_capacities[COUNTER_LIMIT];
    uint8_t lds_counter; /* the one that counts LDS operations */

    /* Reads the grid's descriptor, and sets its `allotment` and `user_sgprs`. It may move `entry`,
     * or refuse the kernel. */
    bool (*start_grid)(Grid *grid, Stop *stop);
    /* Gives a wave, whose registers are zero but for EXEC, its mode and what a kernel starts with.
     */
    void (*start_wave)(const Grid *grid, Wave *wave);
} Family;
