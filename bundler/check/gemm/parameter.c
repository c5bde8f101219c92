#include "check/gemm/parameter.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

Strings parameter_values(Arena *arena, const char *name, const char *parameter)
{
    const size_t length = strlen(parameter);
    for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_')) {
        if (!string_starts_with(at + 1, parameter) || !isdigit((uint8_t)at[1 + length]))
            continue;
        const char *const start = at + 1 + length;
        const char *end = start;
        while (isdigit((uint8_t)*end) || ((*end == '_' || *end == 'x') && isdigit((uint8_t)end[1])))
            end++;
        /* A token such as "1LDSB0" starts with a digit, and is no part of the value before it. */
        Strings parts = strings_split(arena, arena_copy(arena, start, (size_t)(end - start)), "_x");
        if (*end && *end != '_')
            parts.count--;
        if (parts.count > 0)
            return parts;
    }
    return (Strings){0};
}

uint32_t parameter_part(Strings values, size_t index)
{
    uint64_t number = 0;
    const bool sound = index < values.count && string_to_u64(values.items[index], &number);
    return sound && number <= UINT16_MAX ? (uint32_t)number : 0;
}

uint32_t parameter_number(Arena *arena, const char *name, const char *parameter)
{
    return parameter_part(parameter_values(arena, name, parameter), 0);
}
