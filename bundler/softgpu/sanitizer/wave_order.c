#include "softgpu/sanitizer/wave_order.h"

#include "softgpu/isa/number.h"
#include "softgpu/isa/operations.h"

void grid_order_start(GridOrder *order, const Grid *grid)
{
    *order = (GridOrder){grid->model, grid->architecture->family, order->releases};
    releases_clear(&order->releases);
}

static void start_wave(WaveOrder *order, GroupOrder *group, uint32_t index)
{
    memset(order, 0, offsetof(WaveOrder, counters));
    order->group = group;
    order->index = index;
    order->passed = order->visible = group->passed[0];
    for (unsigned i = 0; i < COUNTER_LIMIT; i++)
        order->counters[i].issued = order->counters[i].complete = 0;
    if (group->grid->model.split) {
        memset(order->at_invalidation, 0, group->wave_count * sizeof(Progress));
        order->visible = order->at_invalidation;
    }
}

void group_order_start(GroupOrder *group, GridOrder *grid, size_t first_wave, uint32_t wave_count)
{
    memset(group, 0, offsetof(GroupOrder, arriving));
    group->grid = grid;
    group->first_wave = first_wave;
    group->wave_count = wave_count;
    for (uint32_t i = 0; i < wave_count; i++) {
        group->passed[0][i] = group->flushed[i] = group->in_release[i] = (Progress){0};
        start_wave(&group->waves[i], group, i);
    }
}

static void join(const WaveOrder *order, Release *release, Release other)
{
    if (other != RELEASE_NOTHING)
        *release = release_join(&order->group->grid->releases, *release, other);
}

static uint32_t completed(const WaveOrder *order, Channel channel)
{
    uint32_t issued = order->issued.until[channel];
    return LESSER(issued, order->counters[order->counter_of[channel]].complete);
}

/* Its accesses that its workgroup can be sure of. */
static Progress progress_in_group(const WaveOrder *order)
{
    Progress progress = order->issued;
    progress.until[CHANNEL_AT_ONCE] = order->now;
    Channel last = order->group->grid->model.split ? CHANNEL_CACHED_STORE : CHANNEL_LDS;
    for (Channel channel = CHANNEL_LDS; channel <= last; channel++)
        progress.until[channel] = completed(order, channel);
    return progress;
}

static Progress progress_in_agent(const WaveOrder *order)
{
    uint32_t cached = completed(order, CHANNEL_CACHED_STORE);
    return (Progress){{
        [CHANNEL_AT_ONCE] = order->issued.until[CHANNEL_AT_ONCE],
        [CHANNEL_LOAD] = completed(order, CHANNEL_LOAD),
        [CHANNEL_STORE] = completed(order, CHANNEL_STORE),
        [CHANNEL_CACHED_STORE] = LESSER(cached, order->written_back),
        [CHANNEL_MEANT] = order->last_store,
    }};
}

/* A fence also covers what a barrier has ordered before it, since that went the same way. */
static void flush_group(const WaveOrder *order, Channel first, Channel last)
{
    GroupOrder *group = order->group;
    for (uint32_t i = 0; i < group->wave_count; i++) {
        uint32_t *flushed = group->flushed[i].until;
        for (Channel channel = first; channel <= last; channel++)
            flushed[channel] = GREATER(flushed[channel], order->passed[i].until[channel]);
    }
}

/* A compiler leaves a fence's wait out when the wave has nothing to wait for. */
static void notice_fence(const WaveOrder *order)
{
    if (!order->group->awaits_fence || order->is_behind)
        return;
    for (Channel channel = CHANNEL_LOAD; channel <= CHANNEL_STORE; channel++)
        if (completed(order, channel) < order->issued.until[channel])
            return;
    flush_group(order, CHANNEL_LOAD, CHANNEL_STORE);
    order->group->awaits_fence = false;
}

static void acquire_in_group(WaveOrder *order)
{
    join(order, &order->acquired, order->nearby);
    if (order->group->grid->model.split)
        memcpy(order->at_invalidation, order->passed, order->group->wave_count * sizeof(Progress));
    else
        order->visible = order->passed;
}

static void leave_barrier(WaveOrder *order)
{
    const GroupOrder *group = order->group;
    order->is_behind = false;
    order->passed = group->passed[group->barrier_count % 2];
    join(order, &order->observed, group->observed);
    join(order, group->grid->model.split ? &order->nearby : &order->acquired, group->acquired);
    if (!group->grid->model.split || order->cache != CACHE_IN_USE)
        acquire_in_group(order);
}

/* The first to leave sees that all have arrived, and none of them at the next barrier. */
static void leave_grid_barrier(WaveOrder *order)
{
    GridOrder *grid = order->group->grid;
    if (grid->barrier_count < order->grid_barrier_count) {
        grid->barrier_count = order->grid_barrier_count;
        grid->passed = grid->arriving;
    }
    order->is_at_grid_barrier = false;
    wave_order_observe(order, grid->passed, false);
}

static void arrive_at_barrier(WaveOrder *order)
{
    GroupOrder *group = order->group;
    if (order->is_behind)
        leave_barrier(order);
    if (order->is_at_grid_barrier)
        leave_grid_barrier(order);
    for (unsigned i = 0; order->wave && order->wave->state == WAVE_ENDED && i < COUNTER_LIMIT; i++)
        order->counters[i].complete = order->now;
    order->has_arrived = true;
    group->arriving[order->index] = progress_in_group(order);
    Progress flushed = progress_in_agent(order);
    progress_join(&group->flushed[order->index], &flushed);
    join(order, &group->arriving_observed, order->observed);
    join(order, &group->arriving_acquired, order->acquired);
}

void group_order_pass_barrier(GroupOrder *group)
{
    for (uint32_t i = 0; i < group->wave_count; i++) {
        WaveOrder *order = &group->waves[i];
        if (!order->has_arrived)
            arrive_at_barrier(order);
        order->has_arrived = false;
        order->is_behind = true;
    }
    group->barrier_count++;
    memcpy(group->passed[group->barrier_count % 2], group->arriving,
           group->wave_count * sizeof(Progress));
    group->observed = group->arriving_observed;
    group->acquired = group->arriving_acquired;
    group->awaits_fence = true;
}

/* Where a wave is among its barriers matters only once it counts or waits again. */
static void follow_barrier(WaveOrder *order, const Wave *wave)
{
    if (order->is_behind && wave->barrier != BARRIER_COMPLETE)
        leave_barrier(order);
    if (wave->barrier == BARRIER_SIGNALLED && !order->has_arrived)
        arrive_at_barrier(order);
}

static void leave_outstanding(OrderCounter *counter, uint32_t now, uint32_t count)
{
    if (count == 0)
        counter->complete = now;
    else if (count < counter->issued && count < OUTSTANDING_LIMIT)
        counter->complete = GREATER(
            counter->complete, counter->times[(counter->issued - count) % OUTSTANDING_LIMIT] - 1);
}

void wave_order_issue(WaveOrder *order, const Wave *wave, const Op *op)
{
    GridOrder *grid = order->group->grid;
    order->wave = wave;
    follow_barrier(order, wave);
    if (wave->awaited)
        return;
    if (order->is_at_grid_barrier)
        leave_grid_barrier(order);
    if (op->operation == &control_grid_barrier) {
        join(order, &grid->arriving, wave_order_release(order, false));
        order->grid_barrier_count = grid->barrier_count + 1;
        order->is_at_grid_barrier = true;
    }

    order->now++;
    for (unsigned counters = op->kind > OP_SCALAR_MEMORY ? op->counters : 0; counters;
         counters &= counters - 1) {
        unsigned number = (unsigned)__builtin_ctz(counters);
        OrderCounter *counter = &order->counters[number];
        counter->times[counter->issued++ % OUTSTANDING_LIMIT] = order->now;
        leave_outstanding(counter, order->now, grid->family->counter_capacities[number]);
    }
}

void wave_order_wait(WaveOrder *order, const Wave *wave, const WaitFields *wait)
{
    follow_barrier(order, wave);
    for (unsigned i = 0; i < COUNTER_LIMIT; i++)
        if (wait->limits[i] != ANY_COUNT)
            leave_outstanding(&order->counters[i], order->now, wait->limits[i]);
    notice_fence(order);
}

void wave_order_maintain_cache(WaveOrder *order, const Op *op, CacheAction action)
{
    bool reaches_agent = op->memory.scope >= SCOPE_AGENT;
    if (op->kind == OP_SCALAR_MEMORY || op->memory.scope == SCOPE_WAVE)
        return;
    if (action == CACHE_WRITE_BACK && reaches_agent) {
        order->written_back = order->now;
        flush_group(order, CHANNEL_LOAD, CHANNEL_CACHED_STORE);
    }
    if (action != CACHE_INVALIDATE)
        return;
    acquire_in_group(order);
    if (reaches_agent) {
        order->acquired = order->observed;
        order->cache = CACHE_EMPTY;
    }
}

Channel wave_order_channel(const WaveOrder *order, const Op *op, AddressSpace space)
{
    if (op->kind == OP_SCALAR_MEMORY || (space == SPACE_LDS && op->memory.to_lds))
        return CHANNEL_AT_ONCE;
    if (space == SPACE_LDS)
        return CHANNEL_LDS;
    if (op->memory.returns)
        return CHANNEL_LOAD;
    return order->group->grid->model.writes_back && op->memory.scope < SCOPE_AGENT
               ? CHANNEL_CACHED_STORE
               : CHANNEL_STORE;
}

void wave_order_access(WaveOrder *order, const Op *op, Channel channel)
{
    unsigned lds_counter = order->group->grid->family->lds_counter;
    unsigned others = op->counters & ~(1U << lds_counter);
    order->issued.until[channel] = order->now;
    if (channel >= CHANNEL_STORE && op->instruction->operation->access == ACCESS_WRITE)
        order->last_store = order->now;
    order->counter_of[channel] =
        (uint8_t)(channel == CHANNEL_LDS || !others ? lds_counter
                                                    : (unsigned)__builtin_ctz(others));
}

/* A wave that only loads and updates may as well hand on nothing. */
static bool differs(const Progress *a, const Progress *b, bool in_stores_alone)
{
    if (in_stores_alone && a->until[CHANNEL_MEANT] == b->until[CHANNEL_MEANT] &&
        a->until[CHANNEL_MEANT] <= GREATER(b->until[CHANNEL_STORE], b->until[CHANNEL_CACHED_STORE]))
        return false;
    return memcmp(a, b, sizeof *a) != 0;
}

static Release release_of_group(GroupOrder *group, bool in_bulk)
{
    for (uint32_t i = 0; group->barrier_count > 0 && i < group->wave_count; i++) {
        if (!differs(&group->flushed[i], &group->in_release[i], in_bulk))
            continue;
        group->in_release[i] = group->flushed[i];
        group->released = release_extend(&group->grid->releases, group->released,
                                         group->first_wave + i, &group->flushed[i]);
    }
    return group->released;
}

Release wave_order_release(WaveOrder *order, bool in_bulk)
{
    GroupOrder *group = order->group;
    notice_fence(order);
    if (order->cache != CACHE_IN_USE) {
        order->cache = CACHE_EMPTY_ON_ARRIVAL;
        in_bulk = false;
    }
    join(order, &order->inherited, release_of_group(group, in_bulk));
    join(order, &order->inherited, order->observed);
    Progress flushed = progress_in_agent(order);
    if (differs(&flushed, &order->flushed, in_bulk)) {
        order->flushed = flushed;
        order->released = release_extend(&group->grid->releases, order->inherited,
                                         group->first_wave + order->index, &flushed);
    }
    join(order, &order->released, order->inherited);
    return order->released;
}

void wave_order_observe(WaveOrder *order, Release release, bool is_nearby)
{
    join(order, &order->observed, release);
    if (order->cache == CACHE_EMPTY_ON_ARRIVAL)
        order->acquired = order->observed;
    else if (is_nearby)
        join(order, order->group->grid->model.split ? &order->nearby : &order->acquired, release);
}
