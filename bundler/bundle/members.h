/* The rules for a bundle's list of members. pack and verify apply the same ones. */
#pragma once

#include "base/digest.h"
#include "record/record.h"

#define BUNDLE_INDEX_NAME "index.dsse.json"
#define BUNDLE_SUMS_NAME "SHA256SUMS"

typedef struct {
    const char *path; /* plain, and relative to the root */
    Content content;
    mode_t mode; /* MODE_FILE or MODE_PROGRAM */
} Member;

typedef LIST(Member) Members;

/* Puts all but the first, which is SHA256SUMS, in the archive's order. */
void members_sort(Members *members);
/* The text of SHA256SUMS: a line for all but the first. */
Bytes members_sums(Arena *arena, Members members);
/* Looks in a sorted list. NULL if there is none at that path. */
const Member *members_find(Members members, const char *path);
uint64_t members_size(Members members);

/* Fails, with STATUS_INVALID, unless the list is in order and within the limits, its paths are safe
 * to unpack, and it agrees with SHA256SUMS and with the record. */
MUST_CHECK bool members_check(Members members, const Record *record, Error *error);
