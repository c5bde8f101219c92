/* YAML as a tree with positions. Aliases and merge keys are resolved, keys are unique, and the
 * size is bounded even with every alias written out. Scalars stay text: what one means depends on
 * where it stands, so a fixture may be named `no`. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "manifest/position.h"

enum {
    DOCUMENT_DEPTH_LIMIT = 32,
    DOCUMENT_SCALAR_LIMIT = 64 * 1024,
    /* It takes libyaml a good part of a second to count this far. */
    DOCUMENT_VALUE_LIMIT = 600 * 1000,
    DOCUMENT_ANCHOR_LIMIT = 50 * 1000,
    /* With every alias written out. */
    DOCUMENT_EXPANDED_VALUE_LIMIT = 2 * 1000 * 1000,
    DOCUMENT_EXPANDED_TEXT_LIMIT = 62 * 1000 * 1000,
};

typedef enum {
    NODE_NULL, /* nothing, `~` or `null`, without quotes */
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAPPING,
} NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    uint32_t count; /* a list's items or a mapping's pairs */
    Position position;
    const char *text;         /* of a scalar or a null, as written; UTF-8 without NUL */
    const Node *const *items; /* a mapping has each key, then its value */
};

/* `file` is for positions. Any fault is STATUS_INVALID. */
MUST_CHECK bool document_parse(Arena *arena, Bytes text, const char *file, const Node **top,
                               Error *error);

static inline const Node *node_key(const Node *mapping, size_t pair)
{
    return mapping->items[2 * pair];
}

static inline const Node *node_value(const Node *mapping, size_t pair)
{
    return mapping->items[2 * pair + 1];
}
