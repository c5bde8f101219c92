/* Typed values from a document. Each reader leaves its result alone, and succeeds, if the field is
 * absent: defaults are set beforehand, and field_has_shape has already asked for required keys. */
#pragma once

#include "base/digest.h"
#include "base/list.h"
#include "manifest/document.h"
#include "manifest/shape.h"

/* A value, with the key that messages call it by. */
typedef struct {
    const Node *key;  /* for an item, its list's; NULL at the top */
    const Node *node; /* NULL if it is absent */
} Field;

/* Absent unless `mapping` is one and has the key. */
Field field_get(Field mapping, const char *key);
/* A list's items or a mapping's pairs; 0 for anything else. */
size_t field_count(Field field);
/* One of those. */
Field field_at(Field field, size_t index);
bool field_is(Field field, NodeKind kind);

/* `"key" must be WANTED, not WHAT IT IS`. False. */
bool field_mismatch(Field field, const char *wanted, Error *error);

/* For these three, a key with nothing after it is an empty collection. */
MUST_CHECK bool field_is_list(Field field, Error *error);
MUST_CHECK bool field_is_mapping(Field field, Error *error);
/* A mapping with no unknown key and none missing. */
MUST_CHECK bool field_has_shape(Field field, ShapeId shape, Error *error);
/* Which of its shape's `one_of` keys a field has, and that key's value. */
size_t field_variant(Field field, ShapeId shape, Field *value);

MUST_CHECK bool field_text(Field field, const char **text, Error *error);
/* Text that is not empty and has no control character. */
MUST_CHECK bool field_line(Field field, const char **text, Error *error);
MUST_CHECK bool field_bool(Field field, bool *value, Error *error);
MUST_CHECK bool field_u64(Field field, uint64_t lowest, uint64_t highest, uint64_t *value,
                          Error *error);
MUST_CHECK bool field_u32(Field field, uint32_t lowest, uint32_t highest, uint32_t *value,
                          Error *error);
/* A finite number from 0 up. */
MUST_CHECK bool field_amount(Field field, double *value, Error *error);
/* The index of one of the words, which end in NULL, in any letter case. */
MUST_CHECK bool field_choice(Field field, const char *const *words, size_t *index, Error *error);
/* "NN", "NT", "TN" or "TT". */
MUST_CHECK bool field_transpose(Field field, const char **transpose, Error *error);
MUST_CHECK bool field_digest(Field field, Digest *digest, Error *error);
/* A target id, spelled canonically. */
MUST_CHECK bool field_target(Arena *arena, Field field, const char **target, Error *error);

/* Whether it could name a macro or an environment variable. */
bool is_identifier(const char *text);
/* A key of an `env` mapping. */
MUST_CHECK bool check_variable_name(const Node *key, Error *error);
/* `; did you mean "NEAR"?`, or else the candidates if they are few, or else "". */
const char *suggestion(Arena *arena, const char *word, Strings candidates);
