#include "image/unpack.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/rooted.h"
#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WHITEOUT ".wh."
#define OPAQUE_WHITEOUT ".wh..wh..opq"

enum { TAR_BLOCK_SIZE = 512, FOLDER_MODE = 0755 };

typedef struct {
    const char *root;
    LayerStream stream;
    struct archive *tar;
    Error *error; /* for libarchive's callback */
    bool stream_failed;
    bool padded;

    /* A whiteout hides only what lower layers made. This is a tree of what this one did, each path
     * as a hash that stands in the key's place. It stays empty in the lowest layer. */
    bool is_lowest;
    void *made;

    /* Entries come folder by folder: the last one as it was named, and where that led. */
    Arena last;
    const char *last_named;
    const char *last_place;
} Unpacker;

static void keep_key(void *key)
{
    (void)key;
}

static void forget_folder(Unpacker *unpacker)
{
    Arena_cleanup(&unpacker->last);
    unpacker->last_named = NULL;
}

static void Unpacker_cleanup(Unpacker *unpacker)
{
    archive_read_free(unpacker->tar);
    LayerStream_cleanup(&unpacker->stream);
    tdestroy(unpacker->made, keep_key);
    forget_folder(unpacker);
}

static void *key_of(const char *path)
{
    void *key = NULL;
    memcpy((void *)&key, digest_of(bytes_of_string(path)).bytes, sizeof key);
    return key;
}

static int compare_keys(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/* umoci has written layers that end with their last file's last byte. */
static la_ssize_t supply_tar(struct archive *tar, void *context, const void **data)
{
    (void)tar;
    static const uint8_t zeros[TAR_BLOCK_SIZE];
    Unpacker *const unpacker = context;
    Bytes piece = {0};
    unpacker->stream_failed = !layer_stream_read(&unpacker->stream, &piece, unpacker->error);
    if (piece.size == 0 && !unpacker->padded) {
        piece = (Bytes){zeros, -unpacker->stream.hasher.size % TAR_BLOCK_SIZE};
        unpacker->padded = true;
    }
    *data = piece.data;
    return unpacker->stream_failed ? ARCHIVE_FATAL : (la_ssize_t)piece.size;
}

static bool refuse_tar(const Unpacker *unpacker, Error *error)
{
    return !unpacker->stream_failed && FAIL(error, STATUS_UNTRUSTED, "it is no whole tar (%s)",
                                            archive_error_string(unpacker->tar));
}

/* Where we find the folder that holds an entry, and the entry's own name. */
static bool locate(Unpacker *unpacker, Arena *arena, const char *entry, const char **folder,
                   const char **name, Error *error)
{
    const char *const plain = path_normalize(arena, entry + strspn(entry, "/"));
    if (path_is_within(plain, ".."))
        return FAIL(error, STATUS_UNTRUSTED, "%s lies outside the image", entry);
    const char *const named = path_parent(arena, plain);
    if (!string_equal(named, unpacker->last_named)) {
        const char *const inside = rooted_resolve(arena, unpacker->root, "/", named, NULL);
        if (!inside)
            return FAIL(error, STATUS_UNTRUSTED, "the links on the way to %s go round", entry);
        forget_folder(unpacker);
        unpacker->last_named = arena_string(&unpacker->last, named);
        unpacker->last_place = arena_printf(&unpacker->last, "%s%s", unpacker->root, inside);
    }
    *folder = arena_string(arena, unpacker->last_place);
    *name = path_name(plain);
    return true;
}

static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool hide_below(const Unpacker *unpacker, const char *folder, Error *error);

/* A folder stays for as long as it holds something of this layer. */
static bool hide(const Unpacker *unpacker, const char *path, Error *error)
{
    if (!hide_below(unpacker, path, error))
        return false;
    return tfind(key_of(path), &unpacker->made, compare_keys) || remove(path) == 0 ||
           errno == ENOENT || errno == ENOTDIR || errno == ENOTEMPTY ||
           FAIL_ERRNO(error, STATUS_UNABLE, "cannot remove %s", path);
}

static bool hide_below(const Unpacker *unpacker, const char *folder, Error *error)
{
    AUTO(Arena) arena = {0};
    Strings names = {0};
    if (is_real_folder(folder) && !folder_list(&arena, folder, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (!hide(unpacker, path_join(&arena, folder, names.items[i]), error))
            return false;
    return true;
}

static bool apply_whiteout(Unpacker *unpacker, Arena *arena, const char *folder, const char *name,
                           Error *error)
{
    const char *const hidden = name + strlen(WHITEOUT);
    forget_folder(unpacker);
    if (!path_is_plain(hidden))
        return FAIL(error, STATUS_UNTRUSTED, "the whiteout %s names no file", name);
    if (unpacker->is_lowest)
        return true;
    return string_equal(name, OPAQUE_WHITEOUT)
               ? hide_below(unpacker, folder, error)
               : hide(unpacker, path_join(arena, folder, hidden), error);
}

static bool write_file(Unpacker *unpacker, struct archive_entry *entry, const char *path,
                       Error *error)
{
    const mode_t mode = (archive_entry_perm(entry) & FOLDER_MODE) | S_IRUSR | S_IWUSR;
    AUTO(Fd) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);

    /* A sparse file has holes between its pieces, and after them. */
    la_int64_t end = 0;
    for (;;) {
        const void *data = NULL;
        size_t size = 0;
        la_int64_t offset = 0;
        const int status = archive_read_data_block(unpacker->tar, &data, &size, &offset);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK)
            return refuse_tar(unpacker, error);
        if (offset != end && lseek(fd, offset, SEEK_SET) < 0)
            return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);
        if (!fd_write(fd, path, (Bytes){data, size}, error))
            return false;
        end = offset + (la_int64_t)size;
    }
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {archive_entry_mtime(entry)}};
    return (fchmod(fd, mode) == 0 &&
            (end == archive_entry_size(entry) || ftruncate(fd, archive_entry_size(entry)) == 0) &&
            futimens(fd, times) == 0) ||
           FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);
}

/* A link to a device finds nothing, and is dropped as the device was. */
static bool make_hard_link(Unpacker *unpacker, Arena *arena, const char *target, const char *path,
                           Error *error)
{
    const char *folder = NULL;
    const char *name = NULL;
    if (!locate(unpacker, arena, target, &folder, &name, error))
        return false;
    forget_folder(unpacker);
    return linkat(AT_FDCWD, path_join(arena, folder, name), AT_FDCWD, path, 0) == 0 ||
           errno == ENOENT ||
           FAIL_ERRNO(error, STATUS_UNABLE, "cannot link %s to %s", path, target);
}

static bool make_entry(Unpacker *unpacker, Arena *arena, struct archive_entry *entry,
                       const char *path, Error *error)
{
    const char *const original = archive_entry_hardlink(entry);
    const char *const target = archive_entry_symlink(entry);
    if (original)
        return make_hard_link(unpacker, arena, original, path, error);
    switch (archive_entry_filetype(entry)) {
    case AE_IFREG:
        return write_file(unpacker, entry, path, error);
    case AE_IFDIR:
        return mkdir(path, FOLDER_MODE) == 0 ||
               FAIL_ERRNO(error, STATUS_UNABLE, "cannot make the folder %s", path);
    case AE_IFLNK:
        forget_folder(unpacker);
        return symlink(target ? target : "", path) == 0 ||
               FAIL_ERRNO(error, STATUS_UNABLE, "cannot make the link %s", path);
    default:
        return true;
    }
}

static bool apply_entry(Unpacker *unpacker, struct archive_entry *entry, Error *error)
{
    AUTO(Arena) arena = {0};
    const char *const named = archive_entry_pathname(entry);
    const char *folder = NULL;
    const char *name = NULL;
    if (!named)
        return FAIL(error, STATUS_UNTRUSTED, "it has an entry without a name");
    if (!locate(unpacker, &arena, named, &folder, &name, error))
        return false;
    if (string_equal(name, "."))
        return true;
    if (string_starts_with(name, WHITEOUT))
        return apply_whiteout(unpacker, &arena, folder, name, error);

    const char *const path = path_join(&arena, folder, name);
    if (!unpacker->is_lowest)
        allocated(tsearch(key_of(path), &unpacker->made, compare_keys));
    struct stat status;
    if (lstat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode) && archive_entry_filetype(entry) == AE_IFDIR)
            return true;
        forget_folder(unpacker);
        if (S_ISDIR(status.st_mode))
            folder_remove(path);
        else
            unlink(path);
    }
    return folder_make(folder, error) && make_entry(unpacker, &arena, entry, path, error);
}

bool layer_unpack(LayerFile file, const char *root, Digest *diff_id, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Unpacker) unpacker = {root, .tar = allocated(archive_read_new()), .error = error};
    Strings lower = {0};
    if (!folder_make(root, error) || !folder_list(&arena, root, &lower, error) ||
        !layer_stream_open(&unpacker.stream, file, error))
        return false;
    unpacker.is_lowest = lower.count == 0;
    archive_read_support_format_tar(unpacker.tar);
    archive_read_support_format_empty(unpacker.tar);
    if (archive_read_open(unpacker.tar, &unpacker, NULL, supply_tar, NULL) != ARCHIVE_OK)
        return refuse_tar(&unpacker, error);

    for (;;) {
        struct archive_entry *entry = NULL;
        const int status = archive_read_next_header(unpacker.tar, &entry);
        if (status == ARCHIVE_EOF)
            return layer_stream_finish(&unpacker.stream, diff_id, error);
        /* It warns of a name that is not ASCII, and keeps its bytes. */
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return refuse_tar(&unpacker, error);
        if (!apply_entry(&unpacker, entry, error))
            return false;
    }
}
