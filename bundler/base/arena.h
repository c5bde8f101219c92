/* Memory that is freed all at once. A function that takes an arena returns data that lives in it.
 *
 * Allocation does not fail. Every input is capped before memory is taken for it, so running out
 * means that the machine has none, and the process ends with STATUS_UNABLE. A buffer whose size
 * an input chooses freely comes from mmap or malloc, and its failure is an Error. */
#pragma once

#include "base/attributes.h"

#include <stdarg.h>
#include <stddef.h>

/* Start it as `{0}`. Several threads may allocate from one arena. */
typedef struct {
    struct ArenaBlock *_Atomic newest;
} Arena;

void Arena_cleanup(Arena *arena);

/* `count` zeroed objects. */
#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate((arena), (count), sizeof(Type)))
NEVER_NULL void *arena_allocate(Arena *arena, size_t count, size_t size);

/* A copy of `size` bytes, followed by a NUL. */
NEVER_NULL char *arena_copy(Arena *arena, const void *data, size_t size);
NEVER_NULL char *arena_string(Arena *arena, const char *string);
NEVER_NULL PRINTF_LIKE(2, 3) char *arena_printf(Arena *arena, const char *format, ...);
NEVER_NULL PRINTF_LIKE(2, 0) char *arena_vprintf(Arena *arena, const char *format,
                                                 va_list arguments);

/* Returns a library's new object, or ends the process as above if it is NULL. */
NEVER_NULL void *allocated(void *object);
