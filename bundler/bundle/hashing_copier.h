/* Moves bytes from a supply to a sink while a second thread hashes them. Hashing is the slowest
 * step of packing and of verifying, so it gets a processor to itself. */
#pragma once

#include "base/digest.h"

#include <pthread.h>

/* Gives a stream piece by piece. It fills the whole buffer, or fails. */
typedef struct {
    bool (*read)(void *context, void *buffer, size_t size, Error *error);
    void *context;
} Supply;

enum { COPIER_PIECE_SIZE = 256 * 1024, COPIER_PIECE_COUNT = 64 };

/* Start it as `{0}`, and do not move it. One copier serves any number of streams in turn. */
typedef struct {
    uint8_t *ring;
    size_t capacity;
    size_t sizes[COPIER_PIECE_COUNT];
    Hasher hasher;
    bool threaded;
    pthread_t thread;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    uint64_t filled; /* pieces handed to the thread so far */
    uint64_t hashed;
    bool stopping;
} HashingCopier;
void HashingCopier_cleanup(HashingCopier *copier);

/* Moves exactly `size` bytes. A sink with no function drops them. After a failure the copier is
 * good only for clean-up. */
MUST_CHECK bool hashing_copier_run(HashingCopier *copier, Supply supply, uint64_t size, Sink sink,
                                   Digest *digest, Error *error);
