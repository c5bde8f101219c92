/* Runs one kernel dispatch to its end by executing its machine code on the host's processors. */
#pragma once

#include "softgpu/architecture.h"
#include "softgpu/memory.h"

enum {
    WAVE_SIZE_LIMIT = 64, /* a kernel's waves have so many lanes, or half as many */
    WORKGROUP_SIZE_LIMIT = 1024,
    SCRATCH_SIZE_LIMIT = 256 * 1024, /* for each work-item */
    /* At least so many workgroups of a dispatch can wait for one another. */
    RESIDENT_WORKGROUP_LIMIT = 1024,
};

/* The high halves of the flat addresses of LDS and scratch, for the hidden arguments
 * `shared_base` and `private_base`. No host address is that high. */
enum { SHARED_APERTURE = 0x10000000, PRIVATE_APERTURE = 0x20000000 };

struct Wave;

typedef struct Dispatch {
    /* Of the 64-byte kernel descriptor, NAME.kd. It and the code that it points to are in the map.
     */
    uint64_t descriptor;
    /* Of the arguments, hidden ones filled in. They are in the map. A compiler rounds its loads
     * up, so leave 64 spare bytes after them. */
    uint64_t kernarg;
    uint32_t grid[3];      /* in work-items; the last workgroup of a row may be short */
    uint32_t workgroup[3]; /* in work-items */
    uint32_t dynamic_lds;  /* bytes after the descriptor's fixed ones */
    /* Bytes of scratch for each work-item after the descriptor's fixed ones. Give some to a kernel
     * whose stack is dynamic. Pages are only taken when touched. */
    uint32_t dynamic_stack;
    uint64_t id; /* the dispatch's number in its queue */

    /* Called when a wave sends the host an interrupt (s_sendmsg MSG_INTERRUPT), as the device
     * library does after ringing a hostcall doorbell whose signal has an event mailbox. Such a
     * dispatch has one thread, so that what it prints comes out in one order. Returning false
     * stops it with STOP_HOST. May be NULL. */
    bool (*interrupt)(void *context);
    void *context;

    /* Called while a long dispatch rests, with every wave that has started and not ended: after a
     * tenth of a second, and then ever more rarely. May be NULL. */
    void (*survey)(const struct Dispatch *dispatch, const struct Wave *const *waves, size_t count);
    void *survey_context;
} Dispatch;

typedef enum {
    STOP_FAULT,       /* a bad access to memory */
    STOP_REGISTER,    /* a register that the descriptor does not allot; `detail` names it */
    STOP_TRAP,        /* s_trap: a failed assert, abort() or __builtin_trap() */
    STOP_UNSUPPORTED, /* an instruction or a mode that the GPU has and this device lacks */
    STOP_ILLEGAL,     /* bytes that are no instruction of this processor */
    STOP_INVALID,     /* never started: the descriptor or the sizes are impossible */
    STOP_RESOURCES,   /* the host has too little memory */
    STOP_HOST,        /* `interrupt` asked for it */
    STOP_LIMIT,       /* `Machine.instruction_limit` was reached */
} StopKind;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC, ACCESS_EXECUTE } Access;
typedef enum { SPACE_GLOBAL, SPACE_SCRATCH, SPACE_LDS } AddressSpace;

/* Why a dispatch ended early. Where several workgroups stop, it is the first in the grid's order,
 * whatever the threads did. It owns nothing. */
typedef struct {
    StopKind kind;
    char detail[160]; /* a clause to add to the message, or "" */

    /* For all but STOP_INVALID and STOP_RESOURCES: */
    uint64_t pc;
    char mnemonic[48];     /* "" if there is no instruction at `pc` */
    uint32_t words[2];     /* what is at `pc` */
    uint32_t workgroup[3]; /* its index in the grid */
    uint32_t work_item[3]; /* within the workgroup: the one at fault, else the first active one */

    /* For STOP_FAULT: */
    AddressSpace space;
    uint64_t address; /* an offset, in scratch and LDS */
    uint32_t size;
    Access access;

    uint32_t trap; /* for STOP_TRAP: s_trap's number */
} Stop;

/* Fill in the first two fields and zero the rest. One thread at a time may use it. */
typedef struct {
    const Architecture *architecture;
    const Memory *memory;
    const struct Observer *observer; /* or NULL */
    bool sramecc_off;                /* then a 16-bit load keeps the register's other half */
    unsigned threads;                /* at most; 0 for every processor that the process may use */
    unsigned resident_limit;         /* raises RESIDENT_WORKGROUP_LIMIT */
    uint64_t instruction_limit;      /* for each thread in a dispatch; 0 for none */
    uint64_t instructions;           /* wave instructions executed so far */
    struct Engine *engine;           /* decoded code and spare waves, kept between dispatches */
} Machine;

void Machine_cleanup(Machine *machine);

/* False, with `stop` filled in, if it did not run to its end. */
MUST_CHECK bool machine_dispatch(Machine *machine, const Dispatch *dispatch, Stop *stop);

/* Drops all decoded code. Call it whenever an ALLOCATION_CODE is removed or written to. */
void machine_forget_code(Machine *machine);
