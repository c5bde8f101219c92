/* Leaving checks out by their tags. */
#pragma once

#include "base/logger.h"
#include "manifest/manifest.h"

/* `{0}` leaves none out. */
typedef struct {
    Strings only; /* if there are any, a check needs one of them */
    Strings skip; /* and it may have none of these */
} TagFilter;

/* A tag that no check has is STATUS_INVALID in `only`, where it would let a run pass that ran
 * nothing, and a warning in `skip`. */
MUST_CHECK bool tag_filter_check(TagFilter filter, const Manifest *manifest, const Logger *logger,
                                 Error *error);

/* Why the check is left out, or NULL if it is not. */
const char *tag_filter_excludes(Arena *arena, TagFilter filter, const Check *check);
