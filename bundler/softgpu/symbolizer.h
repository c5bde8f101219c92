/* Names instructions, HIP calls and memory for a user, by symbols and source lines. The names of
 * what lies in a file hold no address of the host, so they are the same in every run. */
#pragma once

#include "base/map.h"
#include "softgpu/event_log.h"
#include "softgpu/host_call.h"
#include "softgpu/isa/set.h"
#include "softgpu/loader.h"

/* Fill in the first field and zero the rest. The texts that it gives last as long as it does, and
 * so must the objects that it is asked about. One thread at a time may use it. */
typedef struct {
    const Architecture *architecture;
    Arena arena;
    InstructionSet *set;
    Map files;
    LIST(struct SymbolFile *) opened;
} Symbolizer;
void Symbolizer_cleanup(Symbolizer *symbolizer);

/* "reduce+0x68", in the function that holds it. `object` may be NULL. */
FindingSite symbolize_pc(Symbolizer *symbolizer, const LoadedObject *object, uint64_t pc);
/* "ds_read_b32 at reduce+0x68". A wave of `wave_size` lanes must have reached it. */
FindingSite symbolize_instruction(Symbolizer *symbolizer, const LoadedObject *object, uint64_t pc,
                                  unsigned wave_size);
/* "hipMalloc at main+0x4c". It passes over the callers in ROCm's headers. */
FindingSite symbolize_call(Symbolizer *symbolizer, const HostCall *call);

/* "buffer x", "hipMalloc at main+0x4c (main.hip:12)", or else its label. */
const char *symbolize_allocation(Symbolizer *symbolizer, const Allocation *allocation);
/* "offset 8 of buffer x", "offset 0 of the variable total", "offset 8 of 512 bytes from hipMalloc
 * at main+0x4c (main.hip:12)" */
const char *symbolize_byte(Symbolizer *symbolizer, const Allocation *allocation, uint64_t offset);

/* "reduce+0x68 (reduce.hip:16)" */
const char *site_text(Arena *arena, FindingSite site);
/* "(3, 0, 0)" */
const char *indices_text(Arena *arena, const uint32_t indices[3]);
/* "reduce(float*)" for _Z6reducePf, and else the symbol itself. */
const char *symbol_readable(Arena *arena, const char *symbol);
