/* Why two binaries differ: from the files down to their code objects, sections and kernels. */
#pragma once

#include "codeobj/explain.h"
#include "codeobj/packaging.h"

typedef enum { CHANGE_CHANGED, CHANGE_ADDED, CHANGE_REMOVED } Change;

/* By which of the two sides has the thing. */
Change change_of(const void *a, const void *b);
/* "changed", "added", "removed". */
const char *change_name(Change change);

typedef struct {
    const char *name;
    Change change;
    bool secondary; /* see section_is_secondary */
    uint64_t a_size;
    uint64_t b_size;
    const char *member; /* of a static library, for a host's section; else NULL */
} SectionChange;

typedef LIST(SectionChange) SectionChanges;

typedef struct {
    const char *name;
    Change change;
    Strings parts; /* of a changed one: "code", "descriptor", "metadata" */
    Bytes a_code;  /* kept for the first few kernels whose code differs; else empty */
    Bytes b_code;
} KernelChange;

typedef struct {
    Change change;
    Target a_target; /* for one that was added or removed, both are its own */
    Target b_target;
    size_t index; /* among the code objects of its target, from 0 */
    unsigned a_version;
    unsigned b_version;
    unsigned ways; /* DIFFERS_IN_* */
    SectionChanges sections;
    LIST(KernelChange) kernels; /* empty unless it differs in substance */
    bool reordered;             /* the kernels that both have lie in another order */
    const char *member;         /* of a static library; else NULL; the index counts within it */
} CodeChange;

typedef struct {
    const char *name;
    Change change;
} MemberChange;

/* It lives in an arena, and borrows nothing from the files. */
typedef struct {
    unsigned ways; /* DIFFERS_IN_*; 0 exactly when the bytes are the same */
    uint64_t a_size;
    uint64_t b_size;
    uint64_t first_difference; /* the offset of a byte */
    bool understood;           /* both are containers; if not, all below is empty */
    size_t same_codes;
    LIST(CodeChange) codes;
    const char *mismatch; /* if only one has a host's part, or is a static library: says so */
    unsigned host_ways;
    SectionChanges host_sections;
    TextPairs paths; /* embedded paths that differ */
    Remarks remarks;
    LIST(MemberChange) members; /* of two static libraries */
} Comparison;

/* Takes files of any kind. A container that is damaged is STATUS_INVALID. */
MUST_CHECK bool compare_files(Arena *arena, const char *path_a, const char *path_b,
                              Comparison *comparison, Error *error);
MUST_CHECK bool compare_containers(Arena *arena, const Container *a, const Container *b,
                                   Comparison *comparison, Error *error);

/* One line each, such as "only the cuid differs" or "2 kernels changed". */
const char *comparison_summary(Arena *arena, const Comparison *comparison);
const char *code_change_summary(Arena *arena, const CodeChange *change);
/* The summary for a mismatch between two files; NULL if they are the same or one is unreadable. */
const char *compare_summary(Arena *arena, const char *path_a, const char *path_b);
