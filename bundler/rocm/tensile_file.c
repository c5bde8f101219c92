#include "rocm/tensile_file.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Each of these moves `*at` past what it takes. */

/* The text before `mark`, or NULL if there is no mark. */
static const char *take_until(Arena *arena, const char **at, const char *mark)
{
    const char *const start = *at, *const end = strstr(start, mark);
    if (!end)
        return NULL;
    *at = end + strlen(mark);
    return arena_copy(arena, start, (size_t)(end - start));
}

static bool take_number(const char **at, int base, uint32_t *number)
{
    const size_t length = strspn(*at, base == 16 ? "0123456789abcdef" : "0123456789");
    if (length == 0 || length > 8)
        return false;
    *number = (uint32_t)strtoul(*at, NULL, base);
    *at += length;
    return *number != 0;
}

static bool parse_device_tokens(Arena *arena, const char *at, TensileFile *file)
{
    if (string_take(&at, "_CU") && !take_number(&at, 10, &file->cu_count))
        return false;
    for (bool more = string_take(&at, "_ID"); more; more = string_take(&at, "-")) {
        uint32_t chip = 0;
        if (!take_number(&at, 16, &chip))
            return false;
        LIST_ADD(arena, &file->chips, chip);
    }
    return *at == '\0';
}

bool tensile_file_parse(Arena *arena, const char *path, TensileFile *file)
{
    const char *at = path_name(path);
    *file = (TensileFile){.path = path, .is_source = string_ends_with(at, ".hsaco")};
    const char *const last = strrchr(at, '_');
    if (!string_take(&at, "TensileLibrary") || !last || !string_starts_with(last, "_gfx") ||
        !(file->is_source || string_ends_with(last, ".co")))
        return false;
    file->processor = arena_copy(arena, last + 1, strcspn(last + 1, "."));
    if (at == last)
        return true;

    at = arena_copy(arena, at, (size_t)(last - at));
    const char *const family = take_until(arena, &at, "_Type_");
    file->type = take_until(arena, &at, "_Contraction_l_");
    file->layout = take_until(arena, &at, "_Cijk_Dijk");
    if (!family || !file->type || !file->layout)
        return false;
    file->family = family + strspn(family, "_");
    if (!parse_device_tokens(arena, at, file))
        file->unknown_tokens = at;
    return true;
}
