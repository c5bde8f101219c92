/* The DSSE envelope: a Statement's bytes and the signatures over them. */
#pragma once

#include "base/json.h"
#include "bundle/key.h"

typedef struct {
    const char *key_id; /* "" if it gives none */
    const char *text;   /* base64. It may be another tool's, of another algorithm. */
} EnvelopeSignature;

/* It lives in an arena. */
typedef struct {
    Bytes payload;
    LIST(EnvelopeSignature) signatures;
} Envelope;

/* Fails with STATUS_UNTRUSTED. */
MUST_CHECK bool envelope_parse(Arena *arena, Bytes text, Envelope *envelope, Error *error);
Bytes envelope_format(Arena *arena, const Envelope *envelope);

/* Keeps the signatures in the order of their key ids, and one for each key, so that the bytes do
 * not depend on who signed first or how often. */
void envelope_sign(Arena *arena, Envelope *envelope, const SigningKey *key);
/* The fingerprints of those keys whose signatures hold. */
Strings envelope_signers(Arena *arena, const Envelope *envelope, PublicKeys keys);
/* The key ids that it gives. */
Strings envelope_claims(Arena *arena, const Envelope *envelope);

/* An upper bound on the values in a JSON text. */
size_t json_values_at_most(Bytes text);
/* json_parse for the envelope or its payload. Text that may hold more than `value_limit` values is
 * refused before it takes any memory. A fault in the text is STATUS_UNTRUSTED. */
MUST_CHECK bool untrusted_json_parse(Bytes text, const char *name, size_t value_limit, Json *json,
                                     Error *error);
