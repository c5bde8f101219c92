#include "image/write.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/rooted.h"
#include "base/text.h"
#include "image/layer_stream.h"
#include "image/layout.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdint.h>
#include <sys/stat.h>

/* gzip is what every tool reads. Higher levels take twice as long, to save a twentieth. */
#define GZIP_OPTIONS "gzip:compression-level=4,gzip:!timestamp"

typedef struct {
    const ImageContents *contents;
    WrittenImage *written;
    Arena arena;
    struct archive *tar;
    Draft draft;
    Hasher hasher; /* on the way to the draft */
    Error *error;  /* for libarchive's callback */
    bool output_failed;
    Map originals; /* from a file's inode to the first of its names */
} LayerWriter;

static void LayerWriter_cleanup(LayerWriter *writer)
{
    /* Closing would write the rest, and replace the error. */
    writer->output_failed = true;
    archive_write_free(writer->tar);
    Hasher_cleanup(&writer->hasher);
    Draft_cleanup(&writer->draft);
    Arena_cleanup(&writer->arena);
}

static la_ssize_t take_output(struct archive *tar, void *context, const void *data, size_t size)
{
    (void)tar;
    LayerWriter *const writer = context;
    const Sink sink = hasher_sink(&writer->hasher);
    writer->output_failed =
        writer->output_failed || !sink.write(sink.context, (Bytes){data, size}, writer->error);
    return writer->output_failed ? ARCHIVE_FATAL : (la_ssize_t)size;
}

static bool refuse(const LayerWriter *writer, Error *error)
{
    return !writer->output_failed && FAIL(error, STATUS_UNABLE, "cannot write the layer: %s",
                                          archive_error_string(writer->tar));
}

static bool write_piece(void *context, Bytes piece, Error *error)
{
    LayerWriter *const writer = context;
    writer->written->unpacked_size += piece.size;
    log_progress(writer->contents->logger, "compressing", writer->written->unpacked_size, 0);
    return archive_write_data(writer->tar, piece.data, piece.size) == (la_ssize_t)piece.size ||
           refuse(writer, error);
}

/* Whether two names are one file decides which headers a record lists, so hard links are kept. */
static void describe_file(LayerWriter *writer, const char *name, const struct stat *status,
                          struct archive_entry *entry)
{
    char *const inode = arena_printf(&writer->arena, "%ju %ju", (uintmax_t)status->st_dev,
                                     (uintmax_t)status->st_ino);
    if (map_add(&writer->arena, &writer->originals, inode, arena_string(&writer->arena, name)))
        archive_entry_set_size(entry, status->st_size);
    else
        archive_entry_set_hardlink(entry, map_get(&writer->originals, inode));
}

static bool write_entry(LayerWriter *writer, const char *path, Error *error)
{
    Arena *const arena = &writer->arena;
    const char *const file =
        path_join(arena, system_file(arena, writer->contents->system, path_parent(arena, path)),
                  path_name(path));
    struct stat status;
    if (lstat(file, &status) != 0 ||
        !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode)))
        return true;

    struct archive_entry *const entry = allocated(archive_entry_new());
    const mode_t mode = string_equal(path, "/tmp") ? S_ISVTX | ACCESSPERMS
                        : status.st_mode & S_IXUSR ? MODE_PROGRAM
                                                   : MODE_FILE;
    archive_entry_set_pathname(entry, path + 1);
    archive_entry_set_mode(entry, (status.st_mode & S_IFMT) | mode);
    archive_entry_set_symlink(entry, link_target(arena, file));
    if (S_ISREG(status.st_mode))
        describe_file(writer, path + 1, &status, entry);
    const bool has_bytes = archive_entry_size(entry) > 0;
    const int result = archive_write_header(writer->tar, entry);
    archive_entry_free(entry);
    writer->written->files += !S_ISDIR(status.st_mode);
    return (result == ARCHIVE_OK || refuse(writer, error)) &&
           (!has_bytes || file_stream(file, (Sink){write_piece, writer}, error));
}

static Strings with_folders(Arena *arena, Strings paths)
{
    Strings all = {0};
    for (size_t i = 0; i < paths.count; i++)
        for (const char *path = paths.items[i]; path[1]; path = path_parent(arena, path))
            LIST_ADD(arena, &all, path);
    strings_sort_unique(&all);
    return all;
}

static bool write_layer(const ImageContents *contents, WrittenImage *written, Error *error)
{
    AUTO(LayerWriter) writer = {contents, written, .tar = allocated(archive_write_new()),
                                .error = error};
    writer.hasher.next = draft_sink(&writer.draft);
    if (!draft_open(&writer.draft, layout_blob_path(&writer.arena, written->folder, (Digest){0}),
                    MODE_FILE, error))
        return false;
    /* GNU's format takes a name's bytes as they are, whatever the locale. */
    if (archive_write_set_format_gnutar(writer.tar) != ARCHIVE_OK ||
        archive_write_add_filter_gzip(writer.tar) != ARCHIVE_OK ||
        archive_write_set_options(writer.tar, GZIP_OPTIONS) != ARCHIVE_OK ||
        archive_write_set_bytes_in_last_block(writer.tar, 1) != ARCHIVE_OK ||
        archive_write_open(writer.tar, &writer, NULL, take_output, NULL) != ARCHIVE_OK)
        return refuse(&writer, error);

    const Strings paths = with_folders(&writer.arena, contents->paths);
    for (size_t i = 0; i < paths.count; i++)
        if (!write_entry(&writer, paths.items[i], error))
            return false;
    if (archive_write_close(writer.tar) != ARCHIVE_OK)
        return refuse(&writer, error);
    written->layer = hasher_finish(&writer.hasher);
    writer.draft.path = layout_blob_path(&writer.arena, written->folder, written->layer.digest);
    return draft_commit(&writer.draft, error);
}

static bool write_document(const char *folder, const json_t *json, Content *content, Error *error)
{
    AUTO(Arena) arena = {0};
    const Bytes text = bytes_of_string(json_format(&arena, json, JSON_COMPACT));
    *content = (Content){digest_of(text), text.size};
    return file_write(layout_blob_path(&arena, folder, content->digest), text, MODE_FILE, error);
}

bool image_write(const ImageContents *contents, const char *folder, WrittenImage *written,
                 Error *error)
{
    AUTO(Arena) arena = {0};
    Digest diff_id;
    *written = (WrittenImage){folder};
    if (!layout_create(folder, error) || !write_layer(contents, written, error) ||
        !layer_diff_id((LayerFile){layout_blob_path(&arena, folder, written->layer.digest)},
                       &diff_id, error))
        return false;

    AUTO(Json) configuration =
        allocated(json_pack("{ss ss s{so} s{ss s[s]}}", "architecture", image_architecture(), "os",
                            "linux", "config", "Env", json_texts(contents->environment), "rootfs",
                            "type", "layers", "diff_ids", oci_digest(&arena, diff_id)));
    if (!write_document(folder, configuration, &written->configuration, error))
        return false;
    AUTO(Json) manifest = allocated(json_pack(
        "{si ss so s[o]}", "schemaVersion", 2, "mediaType", OCI_MANIFEST_TYPE, "config",
        oci_descriptor(&arena, "application/vnd.oci.image.config.v1+json", written->configuration),
        "layers",
        oci_descriptor(&arena, "application/vnd.oci.image.layer.v1.tar+gzip", written->layer)));
    return write_document(folder, manifest, &written->manifest, error) &&
           layout_tag(folder, "latest", written->manifest, error);
}
