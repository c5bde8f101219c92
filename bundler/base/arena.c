#include "base/arena.h"

#include "base/error.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One malloc per allocation, so that AddressSanitizer sees the bounds of each. */
typedef struct ArenaBlock {
    struct ArenaBlock *older;
    max_align_t data[];
} ArenaBlock;

void Arena_cleanup(Arena *arena)
{
    ArenaBlock *block = atomic_exchange(&arena->newest, NULL);
    while (block) {
        ArenaBlock *const older = block->older;
        free(block);
        block = older;
    }
}

void *allocated(void *object)
{
    if (!object) {
        fputs("fixture: out of memory\n", stderr);
        _Exit(STATUS_UNABLE);
    }
    return object;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    const bool too_large = __builtin_mul_overflow(count, size, &total) ||
                           __builtin_add_overflow(total, sizeof(ArenaBlock), &total);
    ArenaBlock *const block = allocated(too_large ? NULL : calloc(1, total));
    block->older = atomic_exchange(&arena->newest, block);
    return block->data;
}

char *arena_copy(Arena *arena, const void *data, size_t size)
{
    char *const copy = ARENA_NEW(arena, char, size + 1);
    if (size > 0)
        memcpy(copy, data, size);
    return copy;
}

char *arena_string(Arena *arena, const char *string)
{
    return arena_copy(arena, string, strlen(string));
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);

    char *const string = ARENA_NEW(arena, char, size);
    vsnprintf(string, size, format, arguments);
    return string;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *const string = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return string;
}
