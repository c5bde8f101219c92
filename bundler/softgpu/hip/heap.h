/* The memory behind a kernel's malloc. The device library divides slabs among small requests
 * itself, and asks the host for slabs and for large blocks. Each of those is an allocation. */
#pragma once

#include "softgpu/memory.h"

/* The device library's own tables, for the caller to expose. */
Allocation heap_new_tables(void);

/* These two take the lock. Only the one thread of a dispatch may call them, since it alone reads
 * the map of memory without the lock. */

/* 0 if there is no room. */
uint64_t heap_take(uint64_t size);
/* Ignores an address that heap_take did not give. */
void heap_give_back(uint64_t address);
