#include "image/store.h"

#include "base/draft.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char about_name[] = "about.json";
static const char root_name[] = "root";

static const char *folder_of(Arena *arena, const char *cache, Digest id)
{
    return arena_printf(arena, "%s/images/%s", cache, digest_text(id).hex);
}

const char *slot_draft(ImageSlot *slot)
{
    return path_join(&slot->arena, slot->work, root_name);
}

void ImageSlot_cleanup(ImageSlot *slot)
{
    if (slot->work) {
        folder_remove(slot_draft(slot));
        rmdir(slot->work);
        Fd_cleanup(&slot->work_lock);
    }
    if (slot->folder)
        Fd_cleanup(&slot->hold);
    Arena_cleanup(&slot->arena);
    *slot = (ImageSlot){0};
}

/* NULL unless the image is whole. */
static json_t *read_about(const char *folder)
{
    AUTO(Arena) arena = {0};
    return folder_exists(path_join(&arena, folder, root_name))
               ? json_load_file(path_join(&arena, folder, about_name), 0, NULL)
               : NULL;
}

static bool take_whole(ImageSlot *slot)
{
    Arena *const arena = &slot->arena;
    AUTO(Json) about = read_about(slot->folder);
    Error ignored;
    if (!about ||
        !path_resolve(arena, path_join(arena, slot->folder, root_name), &slot->root, &ignored))
        return false;
    const Strings variables = json_get_texts(arena, about, "environment");
    for (size_t i = 0; i < variables.count; i++)
        LIST_ADD(arena, &slot->environment, arena_string(arena, variables.items[i]));
    /* For the order of pruning alone, so a read-only cache may refuse. */
    futimens(slot->hold, NULL);
    return true;
}

bool slot_find(ImageSlot *slot, const char *cache, Digest id)
{
    Error ignored;
    slot->folder = folder_of(&slot->arena, cache, id);
    if (folder_try_lock(slot->folder, LOCK_SHARED, &slot->hold, &ignored) && slot->hold >= 0 &&
        take_whole(slot))
        return true;
    ImageSlot_cleanup(slot);
    return false;
}

static void end_work(ImageSlot *slot)
{
    folder_remove(slot->work);
    Fd_cleanup(&slot->work_lock);
    slot->work = NULL;
}

/* A root loses its name before it loses a file, so a kill meanwhile leaves none that looks whole.
 */
static void discard_root(const char *folder)
{
    AUTO(Arena) arena = {0};
    const char *const discarded = path_join(&arena, folder, "discarded");
    folder_remove(discarded);
    rename(path_join(&arena, folder, root_name), discarded);
    folder_remove(discarded);
}

bool slot_begin(ImageSlot *slot, const char *cache, Digest id, const Logger *logger, Error *error)
{
    if (slot_find(slot, cache, id))
        return true;
    *slot = (ImageSlot){.hold = -1, .work_lock = -1};
    slot->folder = folder_of(&slot->arena, cache, id);
    const char *const work = path_join(&slot->arena, slot->folder, "work");
    if (!folder_lock(slot->folder, LOCK_SHARED, &slot->hold, NULL, error) ||
        !folder_try_lock(work, LOCK_EXCLUSIVE, &slot->work_lock, error))
        return false;
    if (slot->work_lock < 0 && folder_exists(work))
        log_line(logger, LOG_NOTE, "waiting for another process, which is fetching the image");
    if (slot->work_lock < 0 && !folder_lock(work, LOCK_EXCLUSIVE, &slot->work_lock, NULL, error))
        return false;

    slot->work = work;
    if (take_whole(slot)) {
        end_work(slot);
        return true;
    }
    discard_root(slot->folder);
    folder_remove(slot_draft(slot));
    return true;
}

static void measure(const char *path, StoredImage *image)
{
    AUTO(Arena) arena = {0};
    struct stat status;
    Strings names = {0};
    Error ignored;
    if (lstat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode)) {
        image->size += (uint64_t)status.st_size / status.st_nlink;
        image->files++;
    } else if (folder_list(&arena, path, &names, &ignored)) {
        for (size_t i = 0; i < names.count; i++)
            measure(path_join(&arena, path, names.items[i]), image);
    }
}

bool slot_end(ImageSlot *slot, const char *reference, Strings environment, Error *error)
{
    Arena *const arena = &slot->arena;
    const char *const root = path_join(arena, slot->folder, root_name);
    StoredImage measured = {0};
    measure(slot_draft(slot), &measured);
    AUTO(Json) about = allocated(json_pack("{so so}", "reference", json_text(reference),
                                           "environment", json_texts(environment)));
    json_set_count(about, "size", measured.size);
    json_set_count(about, "files", measured.files);
    if (!file_write(path_join(arena, slot->folder, about_name),
                    bytes_of_string(json_format(arena, about, JSON_INDENT(2))), MODE_FILE, error))
        return false;
    if (rename(slot_draft(slot), root) != 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot make %s", root);
    end_work(slot);
    return take_whole(slot) || FAIL(error, STATUS_UNABLE, "cannot read %s back", slot->folder);
}

/* One index means another image on another kind of machine. */
static const char *name_path(Arena *arena, const char *cache, const char *name)
{
    const char *const key = arena_printf(arena, "%s %s", image_architecture(), name);
    return arena_printf(arena, "%s/images/names/%s", cache,
                        digest_text(digest_of(bytes_of_string(key))).hex);
}

static bool read_name(const char *path, ImageDescription *description)
{
    AUTO(Json) json = json_load_file(path, 0, NULL);
    return oci_digest_parse(json_get_text(json, "digest"), &description->digest) &&
           oci_digest_parse(json_get_text(json, "id"), &description->id);
}

bool store_recall(const char *cache, const char *name, ImageDescription *description)
{
    AUTO(Arena) arena = {0};
    return read_name(name_path(&arena, cache, name), description);
}

void store_remember(const char *cache, const char *name, const ImageDescription *description)
{
    AUTO(Arena) arena = {0};
    const char *const text =
        arena_printf(&arena, "{\"digest\": \"%s\", \"id\": \"%s\"}\n",
                     oci_digest(&arena, description->digest), oci_digest(&arena, description->id));
    Error ignored;
    /* A name that is lost only has to be looked up again. */
    if (!file_write(name_path(&arena, cache, name), bytes_of_string(text), MODE_FILE, &ignored))
        return;
}

StoredImages store_list(Arena *arena, const char *cache)
{
    const Strings folders = folder_match(arena, cache, "images/*");
    StoredImages images = {0};
    for (size_t i = 0; i < folders.count; i++) {
        StoredImage image = {folders.items[i]};
        struct stat status;
        Digest id;
        if (!digest_parse(path_name(image.folder), &id) || lstat(image.folder, &status) != 0 ||
            !S_ISDIR(status.st_mode))
            continue;
        AUTO(Json) about = read_about(image.folder);
        const char *const reference = json_get_text(about, "reference");
        image.used = status.st_mtim;
        if (reference) {
            image.reference = arena_string(arena, reference);
            image.size = (uint64_t)json_integer_value(json_object_get(about, "size"));
            image.files = (uint64_t)json_integer_value(json_object_get(about, "files"));
        } else {
            measure(image.folder, &image);
        }
        LIST_ADD(arena, &images, image);
    }
    return images;
}

static void forget_names(const char *folder)
{
    AUTO(Arena) arena = {0};
    const Strings names = folder_match(&arena, path_parent(&arena, folder), "names/*");
    ImageDescription named;
    for (size_t i = 0; i < names.count; i++)
        if (read_name(names.items[i], &named) &&
            string_equal(digest_text(named.id).hex, path_name(folder)))
            unlink(names.items[i]);
}

bool store_remove(const StoredImage *image, bool *removed, Error *error)
{
    AUTO(Fd) lock = -1;
    if (!folder_try_lock(image->folder, LOCK_EXCLUSIVE, &lock, error))
        return false;
    *removed = lock >= 0;
    if (!*removed)
        return true;
    forget_names(image->folder);
    discard_root(image->folder);
    folder_remove(image->folder);
    return !folder_is_at(lock, image->folder) ||
           FAIL(error, STATUS_UNABLE, "cannot remove %s", image->folder);
}
