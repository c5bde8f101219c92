#include "bundle/destination.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "bundle/bounds.h"
#include "bundle/envelope.h"
#include "bundle/statement.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    const char *into;
    const Bundle *bundle;
    Map files;   /* path to Content, or to NULL where any will do */
    Map folders; /* those above the files */
} Inventory;

static void expect_file(Inventory *inventory, const char *path, Content *content)
{
    Arena *const arena = inventory->arena;
    map_add(arena, &inventory->files, path, content);
    for (const char *folder = path; strchr(folder, '/');) {
        folder = path_parent(arena, folder);
        if (!map_add(arena, &inventory->folders, folder, NULL))
            break;
    }
}

/* The same Statement under other signatures is still this bundle's. */
static bool is_index_of(const char *file, const Bundle *bundle)
{
    AUTO(Arena) arena = {0};
    Error ignored = {0};
    Bytes text = {0};
    Envelope envelope = {0};
    return file_read(&arena, file, BUNDLE_INDEX_LIMIT, &text, &ignored) &&
           envelope_parse(&arena, text, &envelope, &ignored) &&
           string_equal(statement_id(&arena, envelope.payload), bundle->id);
}

static bool belongs(const Inventory *inventory, const char *path, const char *file)
{
    if (string_equal(path, BUNDLE_INDEX_NAME))
        return is_index_of(file, inventory->bundle);
    const Content *const expected = map_get(&inventory->files, path);
    if (!expected)
        return map_has(&inventory->files, path);
    Error ignored = {0};
    Content found;
    return file_digest(file, &found, &ignored) && digest_equal(found.digest, expected->digest);
}

/* `folder` is relative to the destination: empty, or ending in a slash. */
static bool check_folder(const Inventory *inventory, const char *folder, Error *error)
{
    Arena *const arena = inventory->arena;
    Strings names = {0};
    if (!folder_list(arena, arena_printf(arena, "%s/%s", inventory->into, folder), &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = arena_printf(arena, "%s%s", folder, names.items[i]);
        const char *const file = path_join(arena, inventory->into, path);
        /* A run that was killed may have left its drafts. */
        if (string_starts_with(names.items[i], ".fixture-"))
            continue;
        struct stat status;
        if (lstat(file, &status) != 0)
            return FAIL_ERRNO(error, STATUS_UNABLE, "cannot look at %s", file);
        if (S_ISDIR(status.st_mode) && map_has(&inventory->folders, path)) {
            if (!check_folder(inventory, arena_printf(arena, "%s/", path), error))
                return false;
        } else if (!S_ISREG(status.st_mode) || !belongs(inventory, path, file)) {
            return FAIL(error, STATUS_INVALID,
                        "%s holds other files than this bundle's, such as %s; give --into a new "
                        "or empty folder",
                        inventory->into, path);
        }
    }
    return true;
}

bool destination_check(const char *into, const Bundle *bundle, Error *error)
{
    struct stat status;
    if (!folder_exists(into))
        return (*into && lstat(into, &status) != 0 && errno != ENOTDIR) ||
               FAIL(error, STATUS_INVALID, "--into takes a folder, and \"%s\" is not one", into);

    AUTO(Arena) arena = {0};
    Inventory inventory = {.arena = &arena, .into = into, .bundle = bundle};
    for (size_t i = 0; i < bundle->members.count; i++)
        expect_file(&inventory, bundle->members.items[i].path, &bundle->members.items[i].content);
    for (size_t i = 0; i < bundle->record.fixtures.count; i++) {
        RecordFixture *const fixture = bundle->record.fixtures.items[i];
        expect_file(&inventory, fixture->path, &fixture->content);
    }
    /* What an earlier rebuild kept for study, and sources that the user has had to supply. */
    for (size_t i = 0; i < bundle->record.fixtures.count; i++) {
        const RecordFixture *const fixture = bundle->record.fixtures.items[i];
        expect_file(&inventory, arena_printf(&arena, "%s.differs", fixture->path), NULL);
        for (size_t j = 0; j < fixture->inputs.count; j++)
            expect_file(&inventory, fixture->inputs.items[j].name, NULL);
    }
    return check_folder(&inventory, "", error);
}

const char *destination_workplace(Arena *arena, const char *into)
{
    if (folder_exists(into)) {
        const char *const above = path_join(arena, into, "..");
        struct stat inner;
        struct stat outer;
        const bool usable = stat(into, &inner) == 0 && stat(above, &outer) == 0 &&
                            inner.st_dev == outer.st_dev && inner.st_ino != outer.st_ino &&
                            access(above, W_OK) == 0;
        return usable ? above : NULL;
    }
    const char *folder = path_normalize(arena, into);
    while (!folder_exists(folder) && !string_equal(folder, "."))
        folder = path_parent(arena, folder);
    return folder;
}

static bool move_file(const Bundle *bundle, const char *into, const char *path, Error *error)
{
    AUTO(Arena) arena = {0};
    const char *const from = path_join(&arena, bundle->tree, path);
    const char *const to = path_join(&arena, into, path);
    Content copied;
    if (!folder_make(path_parent(&arena, to), error))
        return false;
    if (rename(from, to) == 0)
        return true;
    struct stat status;
    if (errno != EXDEV || stat(from, &status) != 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", to);
    return file_copy(from, to, (status.st_mode & ACCESSPERMS) | MODE_EXACT, &copied, error);
}

/* Removes the files, and the folders above them that this leaves empty. */
static void take_back(Arena *arena, const char *into, Strings paths)
{
    for (size_t i = 0; i < paths.count; i++) {
        unlink(path_join(arena, into, paths.items[i]));
        for (const char *folder = paths.items[i]; strchr(folder, '/');) {
            folder = path_parent(arena, folder);
            rmdir(path_join(arena, into, folder));
        }
    }
}

/* An existing folder is kept, since it may be a mount point or somebody's working directory. The
 * index goes last, so that a tree that has one is whole. */
static bool move_files(const Bundle *bundle, const char *into, Error *error)
{
    AUTO(Arena) arena = {0};
    Strings added = {0};
    for (size_t i = 0; i <= bundle->members.count; i++) {
        const char *const path =
            i < bundle->members.count ? bundle->members.items[i].path : BUNDLE_INDEX_NAME;
        if (!file_is_regular(path_join(&arena, into, path)))
            LIST_ADD(&arena, &added, path);
        if (!move_file(bundle, into, path, error)) {
            take_back(&arena, into, added);
            return false;
        }
    }
    return true;
}

bool destination_fill(const char *into, Bundle *bundle, Error *error)
{
    const bool existed = folder_exists(into);
    if (!existed &&
        !folder_make(path_parent(&bundle->arena, path_normalize(&bundle->arena, into)), error))
        return false;
    const bool renamed = !existed && rename(bundle->tree, into) == 0;
    /* The rename fails if another process has filled the folder since it was checked. */
    if (!renamed &&
        !((existed || destination_check(into, bundle, error)) && move_files(bundle, into, error)))
        return false;
    Scratch_cleanup(&bundle->scratch);
    return path_resolve(&bundle->arena, into, &bundle->tree, error);
}
