/* The cache's folder. Every name in it is a digest, so caches merge by plain copying, and no mode
 * or time carries meaning. Whatever is read is checked first: damage is only ever a miss. Any
 * number of threads and processes may use one folder. */
#pragma once

#include "base/draft.h"
#include "record/record.h"
#include "rocm/lookups.h"

/* False if no entry was ever stored, so that no key need be worked out. */
bool cache_has_entries(const char *cache);
/* What the recipe with this key made, and where its compiler looked for files. False if there is no
 * whole entry. */
MUST_CHECK bool cache_load_entry(Arena *arena, const char *cache, Digest key, Record *entry,
                                 Lookups *lookups);
MUST_CHECK bool cache_store_entry(const char *cache, Digest key, const Record *entry,
                                  const Lookups *lookups, Error *error);

/* The file that holds the bytes with this digest, or NULL. Its reader must hash it. */
const char *cache_find_object(Arena *arena, const char *cache, Digest digest);
/* Copies a file that should have this digest, and keeps nothing if it has not. */
MUST_CHECK bool cache_store_object(const char *cache, const char *file, Digest digest,
                                   Error *error);

/* The key with which an output, named by its absolute path, was last made. It only serves to say
 * why the output is stale. */
MUST_CHECK bool cache_load_latest(const char *cache, const char *output, Digest *key);
MUST_CHECK bool cache_store_latest(const char *cache, const char *output, Digest key, Error *error);

/* A name under which to keep a file that differs. */
const char *cache_study_path(Arena *arena, const char *cache, Digest digest, const char *name);

typedef struct {
    uint64_t size; /* of all its files, in bytes */
    uint64_t files;
    uint64_t entries;
    uint64_t images;
} CacheUsage;

/* Removes the files and images that were used least recently, until at most `bound` bytes are left.
 * An image that is in use stays. It looks only at names that the cache itself gives. With
 * UINT64_MAX it measures and removes nothing. */
MUST_CHECK bool cache_prune(const char *cache, uint64_t bound, CacheUsage *left,
                            CacheUsage *removed, Error *error);
