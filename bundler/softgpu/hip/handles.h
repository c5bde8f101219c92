/* Objects by address: how a handle from the program is checked before it is trusted. */
#pragma once

#include "base/attributes.h"

#include <stddef.h>

/* Start it as `{0}`. It owns its entries, whose first member is a `const void *`: their key. */
typedef struct {
    void *root;
} Handles;

/* A new zeroed entry, or NULL if the key is taken. A NULL key stands for the entry's own address.
 */
void *handles_add(Handles *handles, const void *key, size_t size);
/* NULL if there is none. */
void *handles_find(const Handles *handles, const void *key);
/* Hands the entry over to the caller. NULL if there is none. */
void *handles_take(Handles *handles, const void *key);
/* Frees the entry, if there is one. */
void handles_remove(Handles *handles, const void *key);
