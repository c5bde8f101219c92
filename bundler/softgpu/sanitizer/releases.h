/* What the waves of one launch hand to one another through flags, counters and locks.
 *
 * A Release is a set of accesses. Sets never change, and a new one refers to those that it
 * includes, so handing one on costs the same however many workgroups it has passed through. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A wave's accesses take effect in order within a channel, and in any order between channels. */
typedef enum {
    CHANNEL_AT_ONCE, /* those whose waits are another detector's business */
    CHANNEL_LDS,
    CHANNEL_LOAD,
    CHANNEL_STORE,
    CHANNEL_CACHED_STORE, /* other workgroups see it only after a write-back */
    CHANNEL_MEANT,        /* none: it says which stores a release would cover, had it a fence */
    CHANNEL_COUNT,
} Channel;

/* A wave's accesses up to these times. Its time counts its memory instructions, from 1. */
typedef struct {
    uint32_t until[CHANNEL_COUNT];
} Progress;

static inline void progress_join(Progress *progress, const Progress *other)
{
    for (unsigned i = 0; i < CHANNEL_COUNT; i++)
        if (progress->until[i] < other->until[i])
            progress->until[i] = other->until[i];
}

typedef uint32_t Release;
#define RELEASE_NOTHING ((Release)0)
/* Stands in for any set that there is no room for. So a race may be missed, but none is made up. */
#define RELEASE_EVERYTHING ((Release)UINT32_MAX)

/* Start it as `{0}`, and set `limit`. Waves are numbered from 0. */
typedef struct {
    size_t limit; /* of `count` */
    struct ReleaseNode *nodes;
    size_t count;
    size_t capacity;
    struct ReleasedWave *waves;
    size_t wave_count;
    size_t wave_capacity;

    /* The last search, which the next may go on with. */
    Release searched;
    Release oldest; /* that it looks at. A set includes only older ones */
    Release next;
    Release last;
    uint32_t search_count;
} Releases;

void Releases_cleanup(Releases *releases);
/* Forgets every set, and keeps the room. */
void releases_clear(Releases *releases);

Release release_join(Releases *releases, Release first, Release second);
/* `release`, with those accesses of a wave. */
Release release_extend(Releases *releases, Release release, size_t wave, const Progress *progress);
bool release_includes(Releases *releases, Release release, size_t wave, Channel channel,
                      uint32_t time);
