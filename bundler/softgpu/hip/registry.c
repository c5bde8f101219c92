#include "softgpu/hip/registry.h"

#include "base/arena.h"
#include "softgpu/memory.h"

#include <search.h>
#include <stdlib.h>

static int compare_keys(const void *a, const void *b)
{
    uint64_t first = address_of(*(const void *const *)a);
    uint64_t second = address_of(*(const void *const *)b);
    return (first > second) - (first < second);
}

void *registry_add(Registry *registry, const void *key, size_t size)
{
    if (key && registry_find(registry, key))
        return NULL;
    void *entry = allocated(calloc(1, size));
    *(const void **)entry = key ? key : entry;
    return *(void **)allocated(tsearch(entry, &registry->root, compare_keys));
}

void *registry_find(const Registry *registry, const void *key)
{
    void *node = tfind((const void *)&key, &registry->root, compare_keys);
    return node ? *(void **)node : NULL;
}

void registry_remove(Registry *registry, const void *key)
{
    void *entry = registry_find(registry, key);
    tdelete((const void *)&key, &registry->root, compare_keys);
    free(entry);
}
