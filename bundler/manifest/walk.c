/* One pass serves any number of **, since each folder is entered with every part of the pattern
 * that a name in it could match next. */
#include "manifest/walk.h"

#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "manifest/manifest.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    Tree *tree;
    Strings parts; /* the last is an added ** */
    bool literal;
    Strings *paths;
} Walk;

/* A file or folder that the walk has come to. */
typedef struct Place {
    const struct Place *parent;
    const char *path;
    const char *real; /* absolute, with links resolved */
    /* For each part, whether all before it have matched. One more stands for the end. */
    bool reached[MANIFEST_LEVEL_LIMIT + 2];
} Place;

bool is_pattern(const char *path)
{
    return strpbrk(path, "*?[") != NULL;
}

static bool spans_folders(const Walk *walk, size_t part)
{
    return part + 1 == walk->parts.count || (part < walk->parts.count && !walk->literal &&
                                             string_equal(walk->parts.items[part], "**"));
}

static void reach(const Walk *walk, Place *place, size_t part)
{
    do
        place->reached[part] = true;
    while (spans_folders(walk, part++));
}

/* False if neither the name nor anything below it can match. */
static bool advance(const Walk *walk, const char *name, Place *place)
{
    bool alive = false;
    for (size_t i = 0; i < walk->parts.count; i++) {
        const char *const part = walk->parts.items[i];
        const bool spans = spans_folders(walk, i);
        if (place->parent->reached[i] &&
            (spans ? name[0] != '.'
                   : string_equal(part, name) ||
                         (!walk->literal && fnmatch(part, name, FNM_PERIOD) == 0))) {
            reach(walk, place, spans ? i : i + 1);
            alive = true;
        }
    }
    return alive;
}

static bool is_being_walked(const Place *folder)
{
    for (const Place *above = folder->parent; above; above = above->parent)
        if (path_is_within(above->real, folder->real))
            return true;
    return false;
}

/* Whether the pattern spells out every step to it, which a loop cannot go on with for ever. */
static bool is_spelled_out(const Walk *walk, const Place *folder)
{
    for (size_t i = 0; i < walk->parts.count; i++)
        if (folder->parent->reached[i] && spans_folders(walk, i))
            return false;
    return true;
}

static bool take(const Walk *walk, const Place *file, Error *error)
{
    const Tree *const tree = walk->tree;
    const char *const real = file->real + strlen(tree->root);
    if (tree->spared(tree->context, file->path) ||
        tree->spared(tree->context, real + (*real == '/')))
        return true;
    LIST_ADD(walk->arena, walk->paths, arena_string(walk->arena, file->path));
    return walk->paths->count <= WALK_FILE_LIMIT ||
           FAIL(error, STATUS_INVALID, "it gives more than the limit of %d files", WALK_FILE_LIMIT);
}

static bool follow(Arena *arena, const Tree *tree, Place *link, Error *error)
{
    if (!path_resolve_within(arena, tree->root, link->path, &link->real, error))
        return false;
    return !strcasestr(arena_printf(arena, "%s/", link->real + strlen(tree->root)), "/.git/") ||
           FAIL(error, STATUS_INVALID, "%s leads to a file that is git's own", link->path);
}

static bool walk_folder(const Walk *walk, const Place *folder, Error *error);

static bool visit(const Walk *walk, const Place *folder, const char *name, Error *error)
{
    AUTO(Arena) arena = {0};
    Place place = {folder};
    if (strcasecmp(name, ".git") == 0 || !advance(walk, name, &place))
        return true;
    place.path = path_join(&arena, folder->path, name);
    place.real = path_join(&arena, folder->real, name);

    struct stat status;
    if (lstat(place.real, &status) != 0)
        return FAIL_ERRNO(error, STATUS_INVALID, "cannot look at %s", place.path);
    const bool is_link = S_ISLNK(status.st_mode);
    if ((is_link && stat(place.real, &status) != 0) ||
        !(S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && place.reached[walk->parts.count])))
        return true;
    if (is_link && !follow(&arena, walk->tree, &place, error))
        return false;
    if (S_ISREG(status.st_mode))
        return take(walk, &place, error);
    return (is_link && is_being_walked(&place) && !is_spelled_out(walk, &place)) ||
           walk_folder(walk, &place, error);
}

static bool walk_folder(const Walk *walk, const Place *folder, Error *error)
{
    AUTO(Arena) arena = {0};
    Strings names = {0};
    if (!interrupt_check(error) || !folder_list(&arena, folder->real, &names, error))
        return false;
    walk->tree->visits += names.count;
    if (walk->tree->visits > WALK_VISIT_LIMIT)
        return FAIL(error, STATUS_INVALID,
                    "the search looks at more than the limit of %d names; name narrower folders",
                    WALK_VISIT_LIMIT);
    if (strlen(folder->path) > MANIFEST_PATH_LIMIT)
        return FAIL(error, STATUS_INVALID, "%.200s... is longer than the limit of %d bytes",
                    folder->path, MANIFEST_PATH_LIMIT);
    for (size_t i = 0; i < names.count; i++)
        if (!visit(walk, folder, names.items[i], error))
            return false;
    return true;
}

bool tree_walk(Arena *arena, Tree *tree, const char *pattern, bool literal, Strings *paths,
               Error *error)
{
    AUTO(Arena) scratch = {0};
    Walk walk = {arena, tree, .literal = literal, .paths = paths};
    if (!string_equal(pattern, "."))
        walk.parts = strings_split(&scratch, pattern, "/");
    LIST_ADD(&scratch, &walk.parts, "**");

    Place root = {.path = ".", .real = tree->root};
    reach(&walk, &root, 0);
    if (!walk_folder(&walk, &root, error))
        return false;
    strings_sort_unique(paths);
    return true;
}
