#include "softgpu/sanitizer/releases.h"

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#define NO_WAVE UINT32_MAX

typedef struct ReleaseNode {
    Release parts[2];
    uint32_t wave; /* or NO_WAVE */
    Progress progress;
    uint32_t search; /* the last that reached it */
    Release next;    /* in that search's queue */
} ReleaseNode;

typedef struct ReleasedWave {
    Progress anywhere; /* in any set */
    Release first;     /* the oldest set that names it */
    Progress found;
    uint32_t search; /* that found it */
} ReleasedWave;

void Releases_cleanup(Releases *releases)
{
    free(releases->nodes);
    free(releases->waves);
    *releases = (Releases){0};
}

void releases_clear(Releases *releases)
{
    releases->count = releases->wave_count = releases->search_count = 0;
    releases->searched = RELEASE_NOTHING;
}

static ReleaseNode *node_of(const Releases *releases, Release release)
{
    return &releases->nodes[release - 1];
}

static void *reserve(void *items, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity)
        return items;
    *capacity = 2 * count;
    return allocated(realloc(items, *capacity * size));
}

static bool is_full(const Releases *releases)
{
    return releases->count >= releases->limit || releases->count >= RELEASE_EVERYTHING - 1;
}

static Release add(Releases *releases, ReleaseNode node)
{
    releases->nodes =
        reserve(releases->nodes, &releases->capacity, releases->count + 1, sizeof node);
    releases->nodes[releases->count] = node;
    return (Release)++releases->count;
}

Release release_join(Releases *releases, Release first, Release second)
{
    Release older = first < second ? first : second;
    Release newer = first < second ? second : first;
    if (older == RELEASE_NOTHING || older == newer || newer == RELEASE_EVERYTHING)
        return newer;
    const Release *parts = node_of(releases, newer)->parts;
    if (parts[0] == older || parts[1] == older)
        return newer;
    return is_full(releases) ? RELEASE_EVERYTHING
                             : add(releases, (ReleaseNode){{newer, older}, NO_WAVE});
}

Release release_extend(Releases *releases, Release release, size_t wave, const Progress *progress)
{
    if (release == RELEASE_EVERYTHING || is_full(releases) || wave >= NO_WAVE)
        return RELEASE_EVERYTHING;
    if (wave >= releases->wave_count) {
        releases->waves =
            reserve(releases->waves, &releases->wave_capacity, wave + 1, sizeof(ReleasedWave));
        memset(&releases->waves[releases->wave_count], 0,
               (wave + 1 - releases->wave_count) * sizeof(ReleasedWave));
        releases->wave_count = wave + 1;
    }
    ReleasedWave *released = &releases->waves[wave];
    progress_join(&released->anywhere, progress);
    const Release extended = add(releases, (ReleaseNode){{release}, (uint32_t)wave, *progress});
    released->first = released->first ? released->first : extended;
    return extended;
}

static void enqueue(Releases *releases, Release release)
{
    if (release < releases->oldest || node_of(releases, release)->search == releases->search_count)
        return;
    node_of(releases, release)->search = releases->search_count;
    node_of(releases, release)->next = RELEASE_NOTHING;
    *(releases->next ? &node_of(releases, releases->last)->next : &releases->next) = release;
    releases->last = release;
}

/* Breadth first, since what a wave asks about was mostly released a few steps before. */
static void search_on(Releases *releases)
{
    const ReleaseNode *node = node_of(releases, releases->next);
    releases->next = node->next;
    enqueue(releases, node->parts[0]);
    enqueue(releases, node->parts[1]);
    if (node->wave == NO_WAVE)
        return;
    ReleasedWave *wave = &releases->waves[node->wave];
    if (wave->search != releases->search_count)
        wave->found = (Progress){0};
    wave->search = releases->search_count;
    progress_join(&wave->found, &node->progress);
}

bool release_includes(Releases *releases, Release release, size_t wave, Channel channel,
                      uint32_t time)
{
    if (release == RELEASE_EVERYTHING)
        return true;
    if (release == RELEASE_NOTHING || wave >= releases->wave_count ||
        releases->waves[wave].anywhere.until[channel] < time)
        return false;
    const ReleasedWave *wanted = &releases->waves[wave];
    if (release < wanted->first)
        return false;
    if (releases->searched != release || releases->oldest > wanted->first) {
        /* Twice as far back as it must, so that it seldom has to start again. */
        const Release age = release - wanted->first;
        releases->oldest = age < wanted->first ? wanted->first - age : 1;
        releases->searched = release;
        releases->search_count++;
        releases->next = RELEASE_NOTHING;
        enqueue(releases, release);
    }
    while (wanted->search != releases->search_count || wanted->found.until[channel] < time) {
        if (releases->next == RELEASE_NOTHING)
            return false;
        search_on(releases);
    }
    return true;
}
