/* What allocations, fills and copies do with undefined bits. */
#include "softgpu/sanitizer/uninitialized.h"

#include "softgpu/sanitizer/uninitialized_state.h"

void uninitialized_on_allocate(Uninitialized *detector, const Allocation *allocation)
{
    device_shadow_add(&detector->device, allocation);
}

void uninitialized_on_release(Uninitialized *detector, uint64_t address)
{
    device_shadow_remove(&detector->device, address);
}

void uninitialized_on_fill(Uninitialized *detector, uint64_t to, uint64_t size)
{
    ShadowPlace place = device_shadow_find(&detector->device, to);
    if (place.shadow)
        shadow_define(place.shadow, place.offset, size);
}

static bool has_same_instructions(const Trace *a, const Trace *b)
{
    return a && a->origin.read.accessor == b->origin.read.accessor &&
           a->store.accessor == b->store.accessor;
}

/* What nothing wrote has no trace: no kernel has read it. The count is of words. */
static void report_copied(const Uninitialized *detector, ShadowPlace from, uint64_t size)
{
    uint64_t offset = from.offset;
    const Trace *next = shadow_next_trace(from.shadow, &offset, from.offset + size);
    while (next) {
        const Trace *first = next;
        uint64_t count = 0;
        for (; has_same_instructions(next, first); count++) {
            offset = (offset | 3) + 1;
            next = shadow_next_trace(from.shadow, &offset, from.offset + size);
        }
        origin_report(detector->findings, &first->origin,
                      instance_site(first->store, "stores its value"),
                      "a copy then takes that to the host", count);
    }
}

void uninitialized_on_copy(Uninitialized *detector, uint64_t to, uint64_t from, uint64_t size)
{
    ShadowPlace source = device_shadow_find(&detector->device, from);
    if (!source.shadow || source.offset + size <= source.shadow->defined_below) {
        uninitialized_on_fill(detector, to, size);
        return;
    }
    ShadowPlace target = device_shadow_need(&detector->device, detector->memory, to);
    if (target.shadow)
        shadow_copy(target.shadow, target.offset, source.shadow, source.offset, size);
    else if (kind_at(detector, to) != ALLOCATION_DEVICE)
        report_copied(detector, source, size);
}
