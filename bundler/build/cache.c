#include "build/cache.h"

#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "build/stale_drafts.h"
#include "image/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEX_LENGTH = 2 * DIGEST_SIZE, ENTRY_SIZE_LIMIT = 16 * 1024 * 1024 };

typedef enum { SHELF_ENTRIES, SHELF_OBJECTS, SHELF_LATEST, SHELF_DIFFERS, SHELF_MEMO } Shelf;

static const char *const shelves[] = {
    [SHELF_ENTRIES] = "entries", [SHELF_OBJECTS] = "objects", [SHELF_LATEST] = "latest",
    [SHELF_DIFFERS] = "differs", [SHELF_MEMO] = "memo",
};

static const char *place_of(Arena *arena, const char *cache, Shelf shelf, Digest name)
{
    return arena_printf(arena, "%s/%s/%s", cache, shelves[shelf], digest_text(name).hex);
}

/* For the order of pruning alone, so a read-only cache may refuse. */
static void mark_used(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

/* An entry's first line. It also covers the key, so an entry under another's name is no entry. */
static DigestText seal_of(Digest key, Bytes body)
{
    AUTO(Hasher) hasher = {0};
    hasher_add(&hasher, (Bytes){key.bytes, sizeof key.bytes});
    hasher_add(&hasher, body);
    return digest_text(hasher_finish(&hasher).digest);
}

bool cache_has_entries(const char *cache)
{
    AUTO(Arena) arena = {0};
    return folder_exists(path_join(&arena, cache, shelves[SHELF_ENTRIES]));
}

/* After an entry's record comes a line for each lookup, with one of these before its name. There
 * are thousands, and a build with nothing to do has no time to read them as JSON. */
enum { MARK_ABSENT = '-', MARK_PRESENT = '+', MARK_IN_ROOT = '.' };

static void add_lines(Text *text, char mark, Strings names)
{
    for (size_t i = 0; i < names.count; i++)
        text_printf(text, "%c %s\n", mark, names.items[i]);
}

static Lookups parse_lookups(Arena *arena, char *lines)
{
    Lookups lookups = {0};
    for (char *line = strsep(&lines, "\n"); line && strlen(line) > 2; line = strsep(&lines, "\n")) {
        Strings *const names = *line == MARK_ABSENT    ? &lookups.absent
                               : *line == MARK_PRESENT ? &lookups.present
                                                       : &lookups.in_root;
        LIST_ADD(arena, names, line + 2);
    }
    return lookups;
}

bool cache_load_entry(Arena *arena, const char *cache, Digest key, Record *entry, Lookups *lookups)
{
    static const char record_end[] = "\n}\n";
    AUTO(Arena) scratch = {0};
    const char *const path = place_of(&scratch, cache, SHELF_ENTRIES, key);
    Error ignored;
    Bytes text = {0};
    Bytes body = {0};
    if (!file_read(&scratch, path, ENTRY_SIZE_LIMIT, &text, &ignored) || text.size <= HEX_LENGTH ||
        !bytes_slice(text, HEX_LENGTH + 1, text.size - HEX_LENGTH - 1, &body) ||
        !bytes_start_with(text, seal_of(key, body).hex))
        return false;
    const char *const end = strstr((const char *)body.data, record_end);
    if (!end)
        return false;
    body.size = (uint64_t)(end - (const char *)body.data) + strlen(record_end);
    if (!record_parse(arena, body, path, entry, &ignored) || entry->fixtures.count != 1)
        return false;
    *lookups = parse_lookups(arena, arena_string(arena, end + strlen(record_end)));
    mark_used(path);
    return true;
}

bool cache_store_entry(const char *cache, Digest key, const Record *entry, const Lookups *lookups,
                       Error *error)
{
    AUTO(Arena) arena = {0};
    Text body = text_new(&arena);
    text_add(&body, record_format(&arena, entry));
    add_lines(&body, MARK_ABSENT, lookups->absent);
    add_lines(&body, MARK_PRESENT, lookups->present);
    add_lines(&body, MARK_IN_ROOT, lookups->in_root);
    const char *const text =
        arena_printf(&arena, "%s\n%s", seal_of(key, bytes_of_string(body.data)).hex, body.data);
    return file_write(place_of(&arena, cache, SHELF_ENTRIES, key), bytes_of_string(text), MODE_FILE,
                      error);
}

const char *cache_find_object(Arena *arena, const char *cache, Digest digest)
{
    const char *const path = place_of(arena, cache, SHELF_OBJECTS, digest);
    if (!file_is_regular(path))
        return NULL;
    mark_used(path);
    return path;
}

bool cache_store_object(const char *cache, const char *file, Digest digest, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Draft) draft = {0};
    AUTO(Hasher) hasher = {.next = draft_sink(&draft)};
    if (!draft_open(&draft, place_of(&arena, cache, SHELF_OBJECTS, digest), MODE_FILE, error) ||
        !file_stream(file, hasher_sink(&hasher), error))
        return false;
    return !digest_equal(hasher_finish(&hasher).digest, digest) || draft_commit(&draft, error);
}

static const char *latest_path(Arena *arena, const char *cache, const char *output)
{
    return place_of(arena, cache, SHELF_LATEST, digest_of(bytes_of_string(output)));
}

bool cache_load_latest(const char *cache, const char *output, Digest *key)
{
    AUTO(Arena) arena = {0};
    const char *const path = latest_path(&arena, cache, output);
    Error ignored;
    Bytes text = {0};
    if (!file_read(&arena, path, HEX_LENGTH, &text, &ignored))
        return false;
    mark_used(path);
    return digest_parse((const char *)text.data, key);
}

bool cache_store_latest(const char *cache, const char *output, Digest key, Error *error)
{
    AUTO(Arena) arena = {0};
    Digest known = {0};
    return (cache_load_latest(cache, output, &known) && digest_equal(known, key)) ||
           file_write(latest_path(&arena, cache, output), bytes_of_string(digest_text(key).hex),
                      MODE_FILE, error);
}

const char *cache_study_path(Arena *arena, const char *cache, Digest digest, const char *name)
{
    return arena_printf(arena, "%s-%.100s", place_of(arena, cache, SHELF_DIFFERS, digest), name);
}

typedef struct {
    const char *path;
    uint64_t size;
    struct timespec used;
    Shelf shelf;
    const StoredImage *image; /* if it is one, and not a file */
} Item;

typedef LIST(Item) Items;

/* Someone may name a folder with other things in it, even their home. */
static bool is_ours(Shelf shelf, const char *name)
{
    if (shelf == SHELF_MEMO)
        return string_equal(name, "digests") || string_starts_with(name, "answer-");
    return strspn(name, "0123456789abcdef") == HEX_LENGTH &&
           (name[HEX_LENGTH] == '\0' || name[HEX_LENGTH] == '-');
}

static bool list_shelf(Arena *arena, const char *folder, Shelf shelf, Items *items, Error *error)
{
    Strings names = {0};
    if (folder_exists(folder) && !folder_list(arena, folder, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = path_join(arena, folder, names.items[i]);
        struct stat status;
        if (is_ours(shelf, names.items[i]) && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
            LIST_ADD(arena, items, (Item){path, (uint64_t)status.st_size, status.st_mtim, shelf});
    }
    return true;
}

static int least_recent_first(const void *a, const void *b)
{
    const Item *const one = a;
    const Item *const other = b;
    if (one->used.tv_sec != other->used.tv_sec)
        return one->used.tv_sec < other->used.tv_sec ? -1 : 1;
    if (one->used.tv_nsec != other->used.tv_nsec)
        return one->used.tv_nsec < other->used.tv_nsec ? -1 : 1;
    return strcmp(one->path, other->path);
}

static void count_item(CacheUsage *usage, const Item *item)
{
    usage->size += item->size;
    usage->files += item->image ? item->image->files : 1;
    usage->entries += !item->image && item->shelf == SHELF_ENTRIES;
    usage->images += item->image && item->image->reference;
}

static bool remove_item(const Item *item, bool *removed, Error *error)
{
    *removed = true;
    if (item->image)
        return store_remove(item->image, removed, error);
    return unlink(item->path) == 0 || errno == ENOENT ||
           FAIL_ERRNO(error, STATUS_UNABLE, "cannot remove %s", item->path);
}

bool cache_prune(const char *cache, uint64_t bound, CacheUsage *left, CacheUsage *removed,
                 Error *error)
{
    AUTO(Arena) arena = {0};
    Items items = {0};
    for (Shelf shelf = 0; shelf < COUNT_OF(shelves); shelf++) {
        const char *const folder = path_join(&arena, cache, shelves[shelf]);
        if (bound != UINT64_MAX)
            stale_drafts_remove(folder);
        if (!list_shelf(&arena, folder, shelf, &items, error))
            return false;
    }
    const StoredImages images = store_list(&arena, cache);
    for (size_t i = 0; i < images.count; i++) {
        const StoredImage *const image = &images.items[i];
        LIST_ADD(&arena, &items, (Item){image->folder, image->size, image->used, .image = image});
    }
    if (items.count > 0)
        qsort(items.items, items.count, sizeof *items.items, least_recent_first);

    CacheUsage all = {0};
    for (size_t i = 0; i < items.count; i++)
        count_item(&all, &items.items[i]);
    *left = *removed = (CacheUsage){0};
    for (size_t i = 0; i < items.count; i++) {
        const Item *const item = &items.items[i];
        bool goes = bound == 0 || all.size - removed->size > bound;
        if (goes && (!interrupt_check(error) || !remove_item(item, &goes, error)))
            return false;
        count_item(goes ? removed : left, item);
    }
    return true;
}
