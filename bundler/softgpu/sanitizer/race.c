#include "softgpu/sanitizer/race.h"

#include "softgpu/sanitizer/race_state.h"

#include <stdlib.h>

/* A launch may make so many releases, and one more for each line that kernels have touched. */
enum { FREE_RELEASES = 1 << 21 };

RaceDetector *race_detector_new(FindingTable *findings, const Memory *memory)
{
    RaceDetector *detector = allocated(calloc(1, sizeof *detector));
    detector->findings = findings;
    detector->memory = memory;
    return detector;
}

void race_detector_free(RaceDetector *detector)
{
    History_cleanup(&detector->history);
    Releases_cleanup(&detector->grid.releases);
    free(detector);
}

void race_begin_task(RaceDetector *detector, const Task *task, const TaskOrder *order)
{
    recent_tasks_add(&detector->tasks, task, order);
}

void race_end_task(RaceDetector *detector)
{
    guesses_report(&detector->guesses, detector->findings);
}

static void start_launch(RaceDetector *detector, const Grid *grid)
{
    RecentTask *launch = detector->tasks.current;
    launch->first_wave = detector->wave_count;
    launch->waves_per_group = grid->wave_count;
    launch->wave_size = (uint8_t)grid->allotment.lanes;
    launch->entry = grid->entry;
    grid_order_start(&detector->grid, grid);
}

static void free_lds(const RaceGroup *group)
{
    for (size_t i = 0; i < group->lds_lines; i++)
        Line_cleanup(&group->lds[i]);
    free(group->lds);
}

RaceGroup *race_group_start(RaceGroup *spare, RaceDetector *detector, const Workgroup *workgroup)
{
    if (workgroup->number == 0)
        start_launch(detector, workgroup->grid);
    RecentTask *launch = detector->tasks.current;
    uint64_t first_wave = workgroup->number * launch->waves_per_group;
    detector->wave_count = launch->end_wave =
        launch->first_wave + first_wave + launch->waves_per_group;
    detector->grid.releases.limit = FREE_RELEASES + detector->history.line_count;

    RaceGroup *group = spare ? spare : allocated(calloc(1, sizeof *group));
    group->detector = detector;
    group->first_wave = launch->first_wave + first_wave;
    group->met = NULL;
    group->flag_size = 0;
    group->is_quiet = true;
    group->quiet_count = group->speculated_count = 0;
    memset(group->last_lds_write, 0, sizeof group->last_lds_write);
    group_order_start(&group->order, &detector->grid, first_wave, launch->waves_per_group);

    size_t lines = (workgroup->lds_size + LINE_SIZE - 1) / LINE_SIZE;
    if (lines > group->lds_lines) {
        free_lds(group);
        group->lds = allocated(calloc(lines, sizeof(Line)));
        group->lds_lines = lines;
    }
    for (size_t i = 0; i < lines; i++)
        group->lds[i].count = 0;
    return group;
}

void race_group_free(RaceGroup *group)
{
    free_lds(group);
    free(group);
}

void race_on_wait(RaceGroup *group, const Wave *wave, const WaitFields *wait)
{
    wave_order_wait(&group->order.waves[wave->index], wave, wait);
}

void race_on_cache(RaceGroup *group, const Wave *wave, const Op *op, CacheAction action)
{
    wave_order_maintain_cache(&group->order.waves[wave->index], op, action);
    if (group->met && action == CACHE_INVALIDATE && op->memory.scope >= SCOPE_AGENT)
        recent_tasks_follow(&group->detector->tasks, group->met);
}
