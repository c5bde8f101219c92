/* The shadows of the allocations that the host cannot read without a copy. */
#pragma once

#include "softgpu/sanitizer/shadow.h"

#include <pthread.h>

/* Start it with the lock's initializer, and zero the rest. */
typedef struct {
    pthread_mutex_t lock; /* the program's threads allocate while a kernel runs */
    Memory map;           /* each `owner` is a Shadow */
    MemoryHint hints[2];
} DeviceShadow;

void DeviceShadow_cleanup(DeviceShadow *device);

/* One that nothing wrote. */
void device_shadow_add(DeviceShadow *device, const Allocation *allocation);
void device_shadow_remove(DeviceShadow *device, uint64_t address);

/* A byte of a shadow. */
typedef struct {
    Shadow *shadow;
    uint64_t offset;
} ShadowPlace;

/* Its shadow is NULL where all is defined. */
ShadowPlace device_shadow_find(DeviceShadow *device, uint64_t address);
/* The same, for a place that is to hold undefined bits. A module's variables get a shadow now, and
 * keep it for good. */
ShadowPlace device_shadow_need(DeviceShadow *device, const Memory *memory, uint64_t address);
