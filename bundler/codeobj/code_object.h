/* One AMDGPU code object, of versions 2 to 6, and its kernels. Lifetimes, threads and messages are
 * as for its ElfFile, which has the segments, symbols and relocations that a loader needs. */
#pragma once

#include "codeobj/elf_file.h"
#include "codeobj/target.h"

/* Start it as `{0}`. */
typedef struct {
    ElfFile elf;
    Target target;    /* from the ELF header, never from the metadata; in version 2 from a note */
    unsigned version; /* likewise */
    bool linked;      /* false for a relocatable object, which no runtime loads */
} CodeObject;
void CodeObject_cleanup(CodeObject *object);

/* How LLVM bitcode starts, which stands where a code object would under -fgpu-rdc. */
#define BITCODE_MAGIC "BC\xc0\xde"

/* Whether the bytes start like an AMDGPU ELF file. */
bool is_code_object(Bytes bytes);
MUST_CHECK bool code_object_open(CodeObject *object, Bytes bytes, Error *error);

enum { KERNEL_DESCRIPTOR_SIZE = 64 };

typedef struct {
    const char *name;            /* without ".kd" */
    uint64_t descriptor_address; /* in an unlinked object, addresses count from their section */
    Bytes descriptor;            /* 64 bytes; in version 2, the 256 of an amd_kernel_code_t */
    uint64_t code_address;
    Bytes code; /* as far as its symbol says; if that has no size, up to the next function */
} Kernel;

typedef LIST(Kernel) Kernels;

/* In byte order of their names. It reads the symbols alone, so even a huge object is quick. */
MUST_CHECK bool code_object_kernels(Arena *arena, const CodeObject *object, Kernels *kernels,
                                    Error *error);
/* NULL if there is none of exactly that name. */
const Kernel *kernels_find(Kernels kernels, const char *name);
/* Its code without the filler that aligns whatever comes next. */
Bytes kernel_instructions(const Kernel *kernel);
