/* How two containers differ in the way that they store their code objects. */
#pragma once

#include "codeobj/container.h"

/* A difference that has no section and no kernel to stand under. */
typedef struct {
    const char *subject; /* for a summary: "the compression" */
    const char *text;    /* "the compression changed from none to zstd (format 3)" */
    const char *member;  /* of a static library; else NULL */
} Remark;

typedef LIST(Remark) Remarks;

/* Adds what it finds: the kind of container, the compression, the bundles, and the order and the
 * names of their entries. */
void packaging_compare(Arena *arena, const Container *a, const Container *b, Remarks *remarks);

/* Whether the names that both lists have come in another order. Neither repeats one. */
bool order_differs(Strings a, Strings b);
/* The names, each repeat with a number after it, so that namesakes pair up by their order. */
Strings names_numbered(Arena *arena, Strings names);
