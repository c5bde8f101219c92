/* Objects by address: how a handle from the program is checked before it is trusted. */
#pragma once

#include "base/attributes.h"

#include <stddef.h>

/* Start it as `{0}`. It owns its entries, whose first member is a `const void *`: their key. */
typedef struct {
    void *root;
} Registry;

/* A new zeroed entry, or NULL if the key is taken. A NULL key stands for the entry's own address.
 */
void *registry_add(Registry *registry, const void *key, size_t size);
/* NULL if there is none. */
void *registry_find(const Registry *registry, const void *key);
/* Frees the entry, if there is one. */
void registry_remove(Registry *registry, const void *key);
