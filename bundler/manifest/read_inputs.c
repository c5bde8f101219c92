/* What a recipe reads: files, folders, patterns and other fixtures. */
#include "manifest/reader.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

/* A build must not change what a folder stands for, and a bundle's tree must give the same. */
static bool is_spared(const void *context, const char *path)
{
    const Reader *const reader = context;
    return map_has(&reader->spared_places, path) || string_ends_with(path, ".differs") ||
           string_starts_with(path_name(path), ".fixture-") ||
           (string_starts_with(path, reader->lock_stem) && string_ends_with(path, ".lock"));
}

/* Most manifests name only files, and so never come here. */
static void open_tree(Reader *reader)
{
    Arena *const arena = reader->arena;
    const char *const root = reader->manifest->root;
    reader->tree = (Tree){root, is_spared, reader};
    for (size_t i = 0; i < reader->spared.count; i++) {
        const char *const path = path_normalize(arena, reader->spared.items[i]);
        const char *real = NULL;
        Error ignored;
        map_add(arena, &reader->spared_places, path, NULL);
        if (path_resolve_within(arena, root, path, &real, &ignored))
            map_add(arena, &reader->spared_places, path_between(arena, root, real), NULL);
    }
}

static bool check_found(const char *path, Position position, Error *error)
{
    bool usable = is_utf8(path) && strlen(path) <= MANIFEST_PATH_LIMIT;
    for (const char *at = path; *at; at++)
        usable &= (unsigned char)*at >= ' ' && *at != '\x7f' && *at != '\\';
    return usable ? check_components(path, position, error)
                  : FAIL_AT(error, position,
                            "this gives the file \"%.200s\", but a path is UTF-8 of at most %d "
                            "bytes, with no backslash or control character; rename the file",
                            path, MANIFEST_PATH_LIMIT);
}

static bool walk(Reader *reader, Field field, const char *path, bool is_folder, Strings *found,
                 Error *error)
{
    Position *const position = ARENA_NEW(reader->arena, Position, 1);
    *position = field.node->position;
    if (!reader->tree.root)
        open_tree(reader);
    if (!tree_walk(reader->arena, &reader->tree, path, is_folder, found, error))
        return FAIL_WITHIN(error, "\"%s\"", path) || FAIL_WITHIN_AT(error, *position);
    if (found->count == 0)
        return FAIL_AT(error, *position, "\"%s\" %s no file in %s; %s", field.node->text,
                       is_folder ? "holds" : "matches", reader->manifest->root,
                       strchr(path, '{') && strchr(path, ',')
                           ? "{a,b} is no pattern, so write an item for each"
                           : "names that start with a dot are left out, and so are fixtures, which "
                             "take {path_of: FIXTURE}");
    for (size_t i = 0; i < found->count; i++) {
        if (!check_found(found->items[i], *position, error))
            return false;
        map_add(reader->arena, &reader->manifest->found, found->items[i], position);
    }
    return true;
}

static bool expand(Reader *reader, Field field, const char *path, bool is_folder, Strings *paths,
                   Error *error)
{
    Strings *found = map_get(&reader->expansions, path);
    if (!found) {
        found = ARENA_NEW(reader->arena, Strings, 1);
        if (!walk(reader, field, path, is_folder, found, error))
            return false;
        map_add(reader->arena, &reader->expansions, path, found);
    }
    *paths = *found;
    reader->expanded_files += found->count;
    return reader->expanded_files <= MANIFEST_EXPANSION_LIMIT ||
           FAIL_AT(error, field.node->position,
                   "folders and patterns give more than the limit of %d files, counted each time "
                   "that one is named; name narrower ones, or split the manifest",
                   MANIFEST_EXPANSION_LIMIT);
}

bool read_files(Reader *reader, Field field, Files *files, Error *error)
{
    AUTO(Arena) scratch = {0};
    const char *const root = reader->manifest->root;
    const char *path = NULL;
    *files = (Files){0};
    if (!read_path_or_folder(reader, field, "the root", &path, error))
        return false;

    if (root && !map_has(&reader->manifest->mentions, path)) {
        struct stat status = {0};
        const bool exists = stat(path_join(&scratch, root, path), &status) == 0;
        const bool is_folder = S_ISDIR(status.st_mode);
        files->expanded = is_folder || (!exists && is_pattern(path));
        if (files->expanded)
            return expand(reader, field, path, is_folder, &files->paths, error);
    }
    if (root && string_ends_with(field.node->text, "/"))
        return FAIL_AT(error, field.node->position, "there is no folder \"%s\" in %s", path, root);
    declare_input(reader, (Claim){path, field.node->position, .may_be_folder = !root});
    LIST_ADD(reader->arena, &files->paths, path);
    return true;
}

void recipe_need(RecipeReader *reading, const Fixture *needed, Position position)
{
    Arena *const arena = reading->reader->arena;
    fixture_set_add(arena, &reading->needs, needed);
    if (reading->fixture->needed_at.count < reading->needs.list.count)
        LIST_ADD(arena, &reading->fixture->needed_at, position);
}

static bool read_fixture_to_read(RecipeReader *reading, Field field, const char *folder,
                                 const char **path, Error *error)
{
    const Fixture *other = NULL;
    if (!field_has_shape(field, SHAPE_PATH_OF, error) ||
        !read_path_of(reading->reader, field_get(field, "path_of"), folder, &other, path, error))
        return false;
    recipe_need(reading, other, field.node->position);
    fixture_set_add(reading->reader->arena, &reading->reads, other);
    return true;
}

bool read_recipe_word(RecipeReader *reading, Field field, const char **word, Error *error)
{
    return field_is(field, NODE_MAPPING) ? read_fixture_to_read(reading, field, NULL, word, error)
                                         : field_text(field, word, error);
}

bool read_recipe_files(RecipeReader *reading, Field field, Files *files, Error *error)
{
    Arena *const arena = reading->reader->arena;
    if (!field_is(field, NODE_MAPPING)) {
        if (!read_files(reading->reader, field, files, error))
            return false;
        strings_add_all(arena, &reading->fixture->inputs, files->paths);
        return true;
    }
    const char *path = NULL;
    *files = (Files){0};
    if (!read_fixture_to_read(reading, field, ".", &path, error))
        return false;
    LIST_ADD(arena, &files->paths, path);
    return true;
}

bool read_recipe_inputs(RecipeReader *reading, Field field, Error *error)
{
    if (!field_is_list(field, error))
        return false;
    for (size_t i = 0; i < field_count(field); i++)
        if (!read_recipe_files(reading, field_at(field, i), &(Files){0}, error))
            return false;
    return true;
}
