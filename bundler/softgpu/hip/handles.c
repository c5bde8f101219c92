#include "softgpu/hip/handles.h"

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

void *handles_add(Handles *handles, const void *key, size_t size)
{
    if (key && handles_find(handles, key))
        return NULL;
    void *entry = allocated(calloc(1, size));
    *(const void **)entry = key ? key : entry;
    return *(void **)allocated(tsearch(entry, &handles->root, compare_keys));
}

void *handles_find(const Handles *handles, const void *key)
{
    void *node = tfind((const void *)&key, &handles->root, compare_keys);
    return node ? *(void **)node : NULL;
}

void *handles_take(Handles *handles, const void *key)
{
    void *entry = handles_find(handles, key);
    tdelete((const void *)&key, &handles->root, compare_keys);
    return entry;
}

void handles_remove(Handles *handles, const void *key)
{
    free(handles_take(handles, key));
}
