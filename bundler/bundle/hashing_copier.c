#include "bundle/hashing_copier.h"

#include "base/interrupt.h"

#include <stdlib.h>
#include <sys/param.h>

static uint8_t *piece_at(const HashingCopier *copier, uint64_t number)
{
    return copier->ring + number % COPIER_PIECE_COUNT * COPIER_PIECE_SIZE;
}

static void *hash_pieces(void *context)
{
    HashingCopier *const copier = context;
    pthread_mutex_lock(&copier->lock);
    while (!copier->stopping) {
        if (copier->hashed == copier->filled) {
            pthread_cond_wait(&copier->changed, &copier->lock);
            continue;
        }
        const Bytes piece = {piece_at(copier, copier->hashed),
                             copier->sizes[copier->hashed % COPIER_PIECE_COUNT]};
        pthread_mutex_unlock(&copier->lock);
        hasher_add(&copier->hasher, piece);
        pthread_mutex_lock(&copier->lock);
        copier->hashed++;
        pthread_cond_signal(&copier->changed);
    }
    pthread_mutex_unlock(&copier->lock);
    return NULL;
}

/* Where no thread can be had, the copier works without one. */
static bool start_thread(HashingCopier *copier)
{
    if (!copier->threaded) {
        pthread_mutex_init(&copier->lock, NULL);
        pthread_cond_init(&copier->changed, NULL);
        copier->threaded = pthread_create(&copier->thread, NULL, hash_pieces, copier) == 0;
    }
    return copier->threaded;
}

/* Hands the thread one more piece, and waits until at most `backlog` are left to hash. */
static void hand_over(HashingCopier *copier, size_t size, uint64_t backlog)
{
    pthread_mutex_lock(&copier->lock);
    copier->sizes[copier->filled++ % COPIER_PIECE_COUNT] = size;
    pthread_cond_signal(&copier->changed);
    while (copier->filled - copier->hashed > backlog)
        pthread_cond_wait(&copier->changed, &copier->lock);
    pthread_mutex_unlock(&copier->lock);
}

/* A stream of one piece needs no more room than its own bytes. */
static void reserve(HashingCopier *copier, uint64_t size)
{
    const size_t needed = size > COPIER_PIECE_SIZE ? COPIER_PIECE_COUNT * COPIER_PIECE_SIZE : size;
    if (needed > copier->capacity) {
        free(copier->ring);
        copier->ring = allocated(malloc(needed));
        copier->capacity = needed;
    }
}

bool hashing_copier_run(HashingCopier *copier, Supply supply, uint64_t size, Sink sink,
                        Digest *digest, Error *error)
{
    reserve(copier, size);
    const bool overlapped = size > COPIER_PIECE_SIZE && start_thread(copier);

    for (uint64_t left = size; left > 0;) {
        uint8_t *const buffer = piece_at(copier, copier->filled);
        const Bytes piece = {buffer, MIN(left, (uint64_t)COPIER_PIECE_SIZE)};
        left -= piece.size;
        if (!interrupt_check(error) || !supply.read(supply.context, buffer, piece.size, error) ||
            (sink.write && !sink.write(sink.context, piece, error)))
            return false;
        if (overlapped)
            hand_over(copier, piece.size, left > 0 ? COPIER_PIECE_COUNT - 1 : 0);
        else
            hasher_add(&copier->hasher, piece);
    }
    *digest = hasher_finish(&copier->hasher).digest;
    return true;
}

void HashingCopier_cleanup(HashingCopier *copier)
{
    if (copier->threaded) {
        pthread_mutex_lock(&copier->lock);
        copier->stopping = true;
        pthread_cond_signal(&copier->changed);
        pthread_mutex_unlock(&copier->lock);
        pthread_join(copier->thread, NULL);
        pthread_cond_destroy(&copier->changed);
        pthread_mutex_destroy(&copier->lock);
    }
    Hasher_cleanup(&copier->hasher);
    free(copier->ring);
    *copier = (HashingCopier){0};
}
