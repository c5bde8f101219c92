/* The signed payload: an in-toto Statement whose subjects are the members, and whose SLSA
 * provenance holds the record. */
#pragma once

#include "bundle/bundle.h"

/* Equal arguments give equal bytes. `source` is URL@COMMIT, or NULL. */
Bytes statement_format(Arena *arena, Members members, const Record *record, const char *source);
/* Includes members_check. A newer format is STATUS_UNABLE, and any fault STATUS_UNTRUSTED. */
MUST_CHECK bool statement_parse(Arena *arena, Bytes text, Members *members, Record *record,
                                const char **source, Error *error);

/* The bundle's identity: "sha256:" and the digest of the text. */
const char *statement_id(Arena *arena, Bytes text);
