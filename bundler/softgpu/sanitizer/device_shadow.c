#include "softgpu/sanitizer/device_shadow.h"

#include <stdlib.h>

static void free_shadow(Shadow *shadow)
{
    Shadow_cleanup(shadow);
    free(shadow);
}

void DeviceShadow_cleanup(DeviceShadow *device)
{
    for (const Allocation *each = memory_from(&device->map, 0); each;
         each = memory_from(&device->map, each->address + 1))
        free_shadow(each->owner);
    Memory_cleanup(&device->map);
}

void device_shadow_add(DeviceShadow *device, const Allocation *allocation)
{
    Shadow *shadow = allocated(calloc(1, sizeof *shadow));
    shadow_reset(shadow, allocation->size);
    pthread_mutex_lock(&device->lock);
    bool added = memory_add(&device->map,
                            (Allocation){allocation->address, allocation->size, .owner = shadow});
    pthread_mutex_unlock(&device->lock);
    allocated(added ? shadow : NULL);
}

void device_shadow_remove(DeviceShadow *device, uint64_t address)
{
    pthread_mutex_lock(&device->lock);
    const Allocation *found = memory_find(&device->map, address);
    Shadow *shadow = found ? found->owner : NULL;
    if (memory_remove(&device->map, address))
        free_shadow(shadow);
    pthread_mutex_unlock(&device->lock);
}

ShadowPlace device_shadow_find(DeviceShadow *device, uint64_t address)
{
    /* Kernels often read two buffers by turns. */
    MemoryHint older = device->hints[1];
    device->hints[1] = device->hints[0];
    device->hints[0] = older;
    const Allocation *found = memory_find_again(&device->map, address, &device->hints[0]);
    return found ? (ShadowPlace){found->owner, address - found->address} : (ShadowPlace){0};
}

ShadowPlace device_shadow_need(DeviceShadow *device, const Memory *memory, uint64_t address)
{
    ShadowPlace place = device_shadow_find(device, address);
    const Allocation *allocation = memory_find(memory, address);
    if (place.shadow || !allocation || allocation->kind != ALLOCATION_MODULE)
        return place;
    device_shadow_add(device, allocation);
    place = device_shadow_find(device, address);
    shadow_define(place.shadow, 0, allocation->size);
    return place;
}
