#include "rocm/scripts.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { SCRIPT_LIMIT = 256 * 1024 };

static const char path_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-";

static void add_part(Arena *arena, const Tools *tools, Strings *names, const char *inside)
{
    const char *const name = tools_name(arena, tools, inside);
    if (!strings_contain(*names, name) && tools_can_see(arena, tools, name) &&
        file_is_regular(tools_path(arena, tools, name)))
        LIST_ADD(arena, names, name);
}

/* Whether a word stands alone, and is not the tail of "$root"/bin or ${root}/bin. */
static bool stands_alone(const char *word)
{
    /* A script starts with "#!", so there are two characters before any word. */
    return strchr(" \t\n=", word[strchr("\"'", word[-1]) ? -2 : -1]);
}

static void add_mentioned(Arena *arena, const Tools *tools, Strings *names, const char *folder,
                          const char *script)
{
    for (const char *at = script; *(at += strcspn(at, path_characters));) {
        const char *const word = arena_copy(arena, at, strspn(at, path_characters));
        const char *const tail = strchr(word, '/');
        if (string_equal(word, "hipvars")) {
            add_part(arena, tools, names, path_join(arena, folder, "hipvars.pm"));
        } else if (tail && strstr(path_name(word), "hipcc")) {
            /* What a variable before the word holds is not known: most often one of these. */
            add_part(arena, tools, names, path_join(arena, folder, tail + 1));
            add_part(arena, tools, names, path_join(arena, path_parent(arena, folder), tail + 1));
            if (tail == word && stands_alone(at))
                add_part(arena, tools, names, word);
        }
        at += strlen(word);
    }
}

/* One of clang's configuration files includes another by @NAME. */
static void add_included(Arena *arena, const Tools *tools, Strings *names, const char *folder,
                         const char *configuration)
{
    const Strings words = strings_split(arena, configuration, " \t\r\n");
    for (size_t i = 0; i < words.count; i++)
        if (words.items[i][0] == '@')
            add_part(arena, tools, names, path_join(arena, folder, words.items[i] + 1));
}

void scripts_add_parts(Arena *arena, const Tools *tools, Strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        const char *const name = names->items[i];
        const char *const folder = path_parent(arena, tools_path_inside(arena, tools, name));
        Bytes bytes = {0};
        Error ignored = {0};
        if (!file_read(arena, tools_path(arena, tools, name), SCRIPT_LIMIT, &bytes, &ignored))
            continue;
        if (bytes_start_with(bytes, "#!"))
            add_mentioned(arena, tools, names, folder, (const char *)bytes.data);
        else if (string_ends_with(name, ".cfg"))
            add_included(arena, tools, names, folder, (const char *)bytes.data);
    }
}
