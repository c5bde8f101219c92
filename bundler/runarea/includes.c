/* A shell line saw the whole checkout, but a fixture sees only its declared files. This looks for
 * the headers among them by their #include lines. It ignores conditions, since a header too many
 * does no harm, and the build names any that it misses. */
#include "runarea/translation.h"

#include "base/bom.h"
#include "base/flags.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"

#include <string.h>

enum { SOURCE_SIZE_LIMIT = 16 * 1024 * 1024 };

typedef struct {
    const Translation *translation;
    Strings folders; /* of -I and its like */
    Strings files;   /* the sources, then each header as it is found */
    Map seen;
} Search;

static bool add_if_present(Search *search, const char *folder, const char *name)
{
    AUTO(Arena) scratch = {0};
    const Translation *const translation = search->translation;
    const char *path = NULL;
    Error ignored = {0};
    if (!translation_path(translation, path_join(&scratch, folder, name), &path, &ignored) ||
        !is_utf8(path) || map_has(&translation->by_path, path) ||
        !file_is_regular(path_join(&scratch, translation->checkout, path)))
        return false;
    if (map_add(translation->arena, &search->seen, path, NULL))
        LIST_ADD(translation->arena, &search->files, path);
    return true;
}

static void follow_line(Search *search, const char *folder, const char *line)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return;
    line += strspn(line, " \t");
    if (!string_take(&line, "include"))
        return;
    line += strspn(line, " \t");
    if (*line != '"' && *line != '<')
        return;

    AUTO(Arena) scratch = {0};
    const char *const name = arena_copy(&scratch, line + 1, strcspn(line + 1, "\">"));
    bool found = *line == '"' && add_if_present(search, folder, name);
    for (size_t i = 0; !found && i < search->folders.count; i++)
        found = add_if_present(search, search->folders.items[i], name);
}

static void follow_file(Search *search, const char *path)
{
    AUTO(Arena) scratch = {0};
    const char *file = NULL;
    Bytes text = {0};
    Error ignored = {0};
    if (!path_resolve_within(&scratch, search->translation->checkout, path, &file, &ignored) ||
        !file_read(&scratch, file, SOURCE_SIZE_LIMIT, &text, &ignored))
        return;
    const char *const folder = path_parent(&scratch, path);
    const Strings lines = strings_split(&scratch, (const char *)bytes_without_bom(text).data, "\n");
    for (size_t i = 0; i < lines.count; i++)
        follow_line(search, folder, lines.items[i]);
}

void translation_find_includes(const Translation *translation, Output *output)
{
    Search search = {translation, flags_include_folders(translation->arena, output->flags)};
    for (size_t i = 0; i < output->sources.count; i++) {
        map_add(translation->arena, &search.seen, output->sources.items[i], NULL);
        LIST_ADD(translation->arena, &search.files, output->sources.items[i]);
    }
    const Strings forced = flag_values(translation->arena, output->flags, "-include");
    for (size_t i = 0; i < forced.count; i++)
        add_if_present(&search, ".", forced.items[i]);

    for (size_t i = 0; i < search.files.count; i++) {
        follow_file(&search, search.files.items[i]);
        if (i >= output->sources.count)
            LIST_ADD(translation->arena, &output->inputs, search.files.items[i]);
    }
    strings_sort_unique(&output->inputs);
}
