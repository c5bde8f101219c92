/* Reading a whole bundle, and unpacking it if that is asked for. */
#include "bundle/bundle.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "bundle/destination.h"
#include "bundle/reader.h"

#include <sys/statvfs.h>

bool bundle_is_one(const char *path)
{
    AUTO(Fd) fd = -1;
    Error ignored = {0};
    uint8_t head[sizeof(uint32_t)];
    size_t got = 0;
    return file_open(path, &fd, NULL, &ignored) &&
           fd_read(fd, path, head, sizeof head, &got, &ignored) &&
           starts_as_zstd((Bytes){head, got});
}

/* A file system that does not know its size says that it has no blocks. */
static bool check_room(const char *folder, uint64_t needed, Error *error)
{
    AUTO(Arena) arena = {0};
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0 || needed <= disk.f_bfree * disk.f_frsize)
        return true;
    return FAIL(error, STATUS_UNABLE,
                "no space to unpack the bundle: it takes %s, and %s has %s free; choose another "
                "disk with --into or TMPDIR",
                size_text(&arena, needed), path_parent(&arena, folder),
                size_text(&arena, disk.f_bavail * disk.f_frsize));
}

static bool start_tree(const BundleReader *reader, const char *into, Bundle *bundle, Error *error)
{
    Arena *const arena = &bundle->arena;
    if ((into && !destination_check(into, bundle, error)) ||
        !scratch_open(&bundle->scratch, into ? destination_workplace(arena, into) : NULL, error) ||
        !check_room(bundle->scratch.path, reader->total, error))
        return false;
    /* A level down, it has ordinary permissions and is private all the same. */
    bundle->tree = path_join(arena, bundle->scratch.path, "tree");
    return file_write(path_join(arena, bundle->tree, BUNDLE_INDEX_NAME), reader->index, MODE_FILE,
                      error);
}

typedef struct {
    Draft *file; /* either may be NULL */
    Text *text;
} Keeper;

static bool keep_piece(void *context, Bytes piece, Error *error)
{
    const Keeper *const keeper = context;
    if (keeper->text)
        text_add_bytes(keeper->text, piece.data, piece.size);
    return !keeper->file || draft_write(keeper->file, piece, error);
}

static bool take_member(BundleReader *reader, const char *tree, const Map *fixture_paths,
                        Text *text, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Draft) draft = {0};
    const Member *const member = &reader->members.items[reader->next];
    Keeper keeper = {tree ? &draft : NULL, text};
    const mode_t mode = member->mode | (map_has(fixture_paths, member->path) ? MODE_EXACT : 0);
    if (tree && !draft_open(&draft, path_join(&arena, tree, member->path), mode, error))
        return false;
    return reader_take_member(reader, (Sink){keep_piece, &keeper}, error) &&
           (!tree || draft_commit(&draft, error));
}

bool bundle_read(const char *path, const BundleOptions *options, Bundle *bundle, Error *error)
{
    AUTO(BundleReader) reader = {.fd = -1};
    if (!reader_open(&reader, path, options, bundle, error))
        return false;
    if ((options->unpack || options->into) && !start_tree(&reader, options->into, bundle, error))
        return false;

    const Map fixture_paths = record_paths(&bundle->arena, &bundle->record);
    Text manifest = text_new(&bundle->arena);
    for (size_t i = 0; i < bundle->members.count; i++) {
        const bool is_manifest =
            string_equal(bundle->members.items[i].path, bundle->record.manifest);
        if (!take_member(&reader, bundle->tree, &fixture_paths, is_manifest ? &manifest : NULL,
                         error))
            return false;
    }
    bundle->manifest_text = (Bytes){(const uint8_t *)manifest.data, manifest.length};
    return reader_finish(&reader, error) &&
           (!options->into || destination_fill(options->into, bundle, error));
}
