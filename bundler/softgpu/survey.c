#include "softgpu/survey.h"

#include "base/text.h"
#include "softgpu/isa/wave.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PLACE_LIMIT = 4 }; /* of each activity */

/* In the order in which they are listed: the others may well be waiting for those that spin. */
typedef enum { SPINNING, RUNNING, AT_BARRIER, AT_GRID_BARRIER, ACTIVITY_COUNT } Activity;

typedef struct {
    Activity activity;
    uint64_t pc;
    size_t count;
    const Wave *first;
} Place;

typedef LIST(Place) Places;

static Place place_of(const Wave *wave)
{
    if (wave->state == WAVE_AT_BARRIER)
        return (Place){AT_BARRIER, wave->next[-1].pc, 0, wave};
    Activity activity = wave->awaited ? AT_GRID_BARRIER : wave->spins ? SPINNING : RUNNING;
    return (Place){activity, wave->next->pc, 0, wave};
}

static bool comes_before(const Wave *a, const Wave *b)
{
    for (size_t axis = 3; axis-- > 0;)
        if (a->workgroup->id[axis] != b->workgroup->id[axis])
            return a->workgroup->id[axis] < b->workgroup->id[axis];
    return a->index < b->index;
}

static void count_wave(Arena *arena, Places *places, const Wave *wave)
{
    Place own = place_of(wave);
    size_t i = 0;
    while (i < places->count &&
           (places->items[i].pc != own.pc || places->items[i].activity != own.activity))
        i++;
    if (i == places->count)
        LIST_ADD(arena, places, own);
    places->items[i].count++;
    if (comes_before(wave, places->items[i].first))
        places->items[i].first = wave;
}

/* The fullest come first. */
static int compare_places(const void *first, const void *second)
{
    const Place *a = first;
    const Place *b = second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->pc > b->pc) - (a->pc < b->pc);
}

static void add_place(Text *text, Survey *survey, const Place *place)
{
    static const char *const ACTIVITIES[] = {
        [SPINNING] = "spinning",
        [RUNNING] = "running",
        [AT_BARRIER] = "at a barrier",
        [AT_GRID_BARRIER] = "at the grid's barrier",
    };
    Arena *arena = text->arena;
    const Wave *wave = place->first;
    FindingSite site =
        symbolize_instruction(&survey->symbolizer, survey->object, place->pc, wave->size);
    text_printf(text, "%s of %s %s: %s; %s is wave %" PRIu32 " of workgroup %s\n",
                count_text(arena, place->count, "wave"), symbol_readable(arena, survey->kernel),
                ACTIVITIES[place->activity], site_text(arena, site),
                place->count > 1 ? "the first" : "it", wave->index,
                indices_text(arena, wave->workgroup->id));
}

static void withdraw(Survey *survey, EventTally *tally)
{
    if (tally->count > 0)
        survey->log(tally, EVENT_WAVES, "", -tally->count);
}

void survey_waves(const Dispatch *dispatch, const Wave *const *waves, size_t count)
{
    Survey *survey = dispatch->survey_context;
    AUTO(Arena) arena = {0};
    Places places = {0};
    for (size_t i = 0; i < count; i++)
        count_wave(&arena, &places, waves[i]);
    if (places.count > 0)
        qsort(places.items, places.count, sizeof(Place), compare_places);

    Text text = text_new(&arena);
    size_t unlisted = 0;
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        size_t listed = 0;
        for (size_t i = 0; i < places.count; i++) {
            if (places.items[i].activity == activity && listed++ < PLACE_LIMIT)
                add_place(&text, survey, &places.items[i]);
            else if (places.items[i].activity == activity)
                unlisted += places.items[i].count;
        }
    }
    if (unlisted > 0)
        text_printf(&text, "%s of %s elsewhere\n", count_text(&arena, unlisted, "wave"),
                    symbol_readable(&arena, survey->kernel));

    EventTally outdated = survey->tally;
    survey->tally = (EventTally){0};
    survey->log(&survey->tally, EVENT_WAVES, text.data, 1);
    withdraw(survey, &outdated);
}

void Survey_cleanup(Survey *survey)
{
    withdraw(survey, &survey->tally);
    Symbolizer_cleanup(&survey->symbolizer);
}
