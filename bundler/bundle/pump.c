#include "bundle/pump.h"

#include "base/interrupt.h"

#include <stdlib.h>
#include <sys/param.h>

static uint8_t *piece_at(const Pump *pump, uint64_t number)
{
    return pump->ring + number % PUMP_PIECE_COUNT * PUMP_PIECE_SIZE;
}

static void *hash_pieces(void *context)
{
    Pump *const pump = context;
    pthread_mutex_lock(&pump->lock);
    while (!pump->stopping) {
        if (pump->hashed == pump->filled) {
            pthread_cond_wait(&pump->changed, &pump->lock);
            continue;
        }
        const Bytes piece = {piece_at(pump, pump->hashed),
                             pump->sizes[pump->hashed % PUMP_PIECE_COUNT]};
        pthread_mutex_unlock(&pump->lock);
        hasher_add(&pump->hasher, piece);
        pthread_mutex_lock(&pump->lock);
        pump->hashed++;
        pthread_cond_signal(&pump->changed);
    }
    pthread_mutex_unlock(&pump->lock);
    return NULL;
}

/* Where no thread can be had, the pump works without one. */
static bool start_thread(Pump *pump)
{
    if (!pump->threaded) {
        pthread_mutex_init(&pump->lock, NULL);
        pthread_cond_init(&pump->changed, NULL);
        pump->threaded = pthread_create(&pump->thread, NULL, hash_pieces, pump) == 0;
    }
    return pump->threaded;
}

/* Hands the thread one more piece, and waits until at most `backlog` are left to hash. */
static void hand_over(Pump *pump, size_t size, uint64_t backlog)
{
    pthread_mutex_lock(&pump->lock);
    pump->sizes[pump->filled++ % PUMP_PIECE_COUNT] = size;
    pthread_cond_signal(&pump->changed);
    while (pump->filled - pump->hashed > backlog)
        pthread_cond_wait(&pump->changed, &pump->lock);
    pthread_mutex_unlock(&pump->lock);
}

/* A stream of one piece needs no more room than its own bytes. */
static void reserve(Pump *pump, uint64_t size)
{
    const size_t needed = size > PUMP_PIECE_SIZE ? PUMP_PIECE_COUNT * PUMP_PIECE_SIZE : size;
    if (needed > pump->capacity) {
        free(pump->ring);
        pump->ring = allocated(malloc(needed));
        pump->capacity = needed;
    }
}

bool pump_run(Pump *pump, Supply supply, uint64_t size, Sink sink, Digest *digest, Error *error)
{
    reserve(pump, size);
    const bool overlapped = size > PUMP_PIECE_SIZE && start_thread(pump);

    for (uint64_t left = size; left > 0;) {
        uint8_t *const buffer = piece_at(pump, pump->filled);
        const Bytes piece = {buffer, MIN(left, (uint64_t)PUMP_PIECE_SIZE)};
        left -= piece.size;
        if (!interrupt_check(error) || !supply.read(supply.context, buffer, piece.size, error) ||
            (sink.write && !sink.write(sink.context, piece, error)))
            return false;
        if (overlapped)
            hand_over(pump, piece.size, left > 0 ? PUMP_PIECE_COUNT - 1 : 0);
        else
            hasher_add(&pump->hasher, piece);
    }
    *digest = hasher_finish(&pump->hasher).digest;
    return true;
}

void Pump_cleanup(Pump *pump)
{
    if (pump->threaded) {
        pthread_mutex_lock(&pump->lock);
        pump->stopping = true;
        pthread_cond_signal(&pump->changed);
        pthread_mutex_unlock(&pump->lock);
        pthread_join(pump->thread, NULL);
        pthread_cond_destroy(&pump->changed);
        pthread_mutex_destroy(&pump->lock);
    }
    Hasher_cleanup(&pump->hasher);
    free(pump->ring);
    *pump = (Pump){0};
}
