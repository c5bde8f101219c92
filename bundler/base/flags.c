#include "base/flags.h"

#include "base/text.h"

Strings flag_values(Arena *arena, Strings words, const char *flag)
{
    Strings values = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *joined = words.items[i];
        if (string_take(&joined, flag) && (*joined || i + 1 < words.count))
            LIST_ADD(arena, &values, *joined ? joined : words.items[i + 1]);
    }
    return values;
}

Strings flags_include_folders(Arena *arena, Strings flags)
{
    static const char *const kinds[] = {"-iquote", "-I", "-isystem", "-idirafter"};
    Strings folders = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        strings_add_all(arena, &folders, flag_values(arena, flags, kinds[i]));
    return folders;
}
