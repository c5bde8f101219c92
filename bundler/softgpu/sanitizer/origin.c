#include "softgpu/sanitizer/origin.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct Accessor {
    uintptr_t key[7];
    Site site;
    Location location;
};

void Accessors_cleanup(Accessors *accessors)
{
    tdestroy(accessors->tree, free);
    accessors->tree = NULL;
}

static int compare(const void *first, const void *second)
{
    const Accessor *a = first;
    const Accessor *b = second;
    return memcmp(a->key, b->key, sizeof a->key);
}

Instance instance_of(Accessors *accessors, const Site *site, const Location *location)
{
    const Allocation *allocation = &location->allocation;
    const Accessor wanted = {{address_of(site->task), site->pc, location->kind, allocation->address,
                              allocation->size, address_of(allocation->call),
                              address_of(allocation->name)},
                             *site,
                             *location};
    const Accessor **found = allocated(tsearch(&wanted, &accessors->tree, compare));
    if (*found == &wanted)
        *found = memcpy(allocated(malloc(sizeof wanted)), &wanted, sizeof wanted);
    return (Instance){*found, site->workgroup & ((UINT64_C(1) << 48) - 1), (uint8_t)site->wave,
                      site->lane};
}

Site instance_site(Instance instance, const char *deed)
{
    Site site = instance.accessor->site;
    site.deed = deed;
    site.workgroup = instance.workgroup;
    site.wave = instance.wave;
    site.lane = instance.lane;
    return site;
}

void origin_report(FindingTable *findings, const Origin *origin, Site use, const char *cause,
                   uint64_t count)
{
    Hazard hazard = {FINDING_UNINITIALIZED,
                     {instance_site(origin->read, "reads it before anything has written it"), use},
                     origin->read.accessor->location,
                     cause,
                     count};
    hazard.location.offset = origin->offset;
    finding_table_report(findings, &hazard);
}
