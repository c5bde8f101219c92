/* The memory behind a kernel's malloc. The device library divides slabs among small requests
 * itself, and asks the host for slabs and for large blocks. The map of memory cannot change while
 * a kernel runs, so all of these are cut from one allocation. */
#pragma once

#include "softgpu/memory.h"

/* Start it as `{0}`. */
typedef struct {
    uint8_t *start; /* the device library's own tables come first */
    size_t page_count;
    uint32_t *taken;   /* for the first page of a block, the number of its pages; else 0 */
    size_t first_free; /* no page before it is free */
} Heap;

/* It stays empty if the host cannot spare the addresses. Pages are taken when touched. */
void heap_open(Heap *heap, size_t least_size);
Allocation heap_allocation(const Heap *heap);

/* 0 if there is no room. */
uint64_t heap_take(Heap *heap, uint64_t size);
/* Ignores an address that heap_take did not give. */
void heap_give_back(Heap *heap, uint64_t address);
