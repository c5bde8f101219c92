/* What a code object's notes say about a kernel, in versions 3 and later. */
#pragma once

#include "base/map.h"
#include "codeobj/code_object.h"

typedef struct {
    const char *name;          /* NULL if it has none, as in most HIP kernels */
    const char *kind;          /* "by_value", "global_buffer", "hidden_block_count_x", ... */
    const char *value_type;    /* "f32", "u32", "struct"; NULL in newer objects */
    const char *address_space; /* of a pointer, or NULL */
    uint32_t offset;           /* offset + size never overflows */
    uint32_t size;
} KernelArgument;

/* A number that the notes leave out is 0. */
typedef struct {
    const char *name;
    LIST(KernelArgument) arguments; /* hidden ones too, in the notes' order */
    uint32_t kernarg_size;          /* as stated; hand-written kernels may state too little */
    uint32_t kernarg_alignment;
    uint32_t group_segment_size;   /* static LDS */
    uint32_t private_segment_size; /* scratch of one work-item */
    uint32_t max_workgroup_size;
    uint32_t wavefront_size;
    uint32_t sgpr_count;
    uint32_t vgpr_count;
    uint32_t agpr_count;
    uint32_t sgpr_spill_count;
    uint32_t vgpr_spill_count;
    bool uses_dynamic_stack;
    Bytes encoded; /* the kernel's own MessagePack map */
} KernelMetadata;

/* Looks only at the notes in which the name occurs. A kernel without metadata is STATUS_INVALID. */
MUST_CHECK bool metadata_find(Arena *arena, const CodeObject *object, const char *kernel,
                              KernelMetadata *metadata, Error *error);

/* Where each kernel's metadata lies: for a caller who wants that of many kernels. */
typedef struct {
    Map entries;
} MetadataIndex;

/* Walks all notes once, and unpacks only the names. */
MUST_CHECK bool metadata_index(Arena *arena, const CodeObject *object, MetadataIndex *index,
                               Error *error);
/* As metadata_find, at a cost that does not grow with the object. */
MUST_CHECK bool metadata_get(Arena *arena, const MetadataIndex *index, const char *kernel,
                             KernelMetadata *metadata, Error *error);
/* The kernel's own MessagePack map; empty if it has none. */
Bytes metadata_encoded(const MetadataIndex *index, const char *kernel);

/* For a caller who cannot know how many kernels of one object it will ask for. Start it as `{0}`.
 */
typedef struct {
    size_t searches;
    MetadataIndex index; /* once there have been several */
} MetadataLookup;

/* As metadata_find. The arena must outlive the lookup. */
MUST_CHECK bool metadata_look_up(Arena *arena, const CodeObject *object, MetadataLookup *lookup,
                                 const char *kernel, KernelMetadata *metadata, Error *error);
