#include "bundle/tar.h"

#include "base/quote.h"
#include "bundle/bounds.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 512,
    RECORD_SIZE = 20 * BLOCK_SIZE, /* stock tar pads its output to a multiple of this */
    SIZE_OFFSET = 124,
    TYPE_OFFSET = 156,
    EXTENSION_LIMIT = BUNDLE_PATH_LIMIT + 2 * BLOCK_SIZE,
};

typedef struct archive_entry *Entry;
static void Entry_cleanup(Entry *entry)
{
    archive_entry_free(*entry);
    *entry = NULL;
}

typedef struct archive *Parser;
static void Parser_cleanup(Parser *parser)
{
    archive_read_free(*parser);
    *parser = NULL;
}

/* Closing an unfinished archive would pad its last file out to the full size. */
void TarWriter_cleanup(TarWriter *writer)
{
    writer->output_failed = true;
    archive_write_free(writer->archive);
    *writer = (TarWriter){0};
}

static la_ssize_t write_block(struct archive *archive, void *context, const void *data, size_t size)
{
    (void)archive;
    TarWriter *const writer = context;
    if (!writer->output_failed)
        writer->output_failed =
            !writer->output.write(writer->output.context, (Bytes){data, size}, writer->error);
    return writer->output_failed ? -1 : (la_ssize_t)size;
}

static bool write_failed(const TarWriter *writer, Error *error)
{
    return !writer->output_failed && FAIL(error, STATUS_UNABLE, "cannot write the archive: %s",
                                          archive_error_string(writer->archive));
}

/* GNU's format stores a name as its bytes, whatever the locale; pax would convert it. */
bool tar_writer_open(TarWriter *writer, Sink output, Error *error)
{
    *writer = (TarWriter){allocated(archive_write_new()), output, error};
    return (archive_write_set_format_gnutar(writer->archive) == ARCHIVE_OK &&
            archive_write_set_bytes_per_block(writer->archive, 0) == ARCHIVE_OK &&
            archive_write_open(writer->archive, writer, NULL, write_block, NULL) == ARCHIVE_OK) ||
           write_failed(writer, error);
}

bool tar_write_header(TarWriter *writer, const TarHeader *header, Error *error)
{
    AUTO(Entry) entry = allocated(archive_entry_new());
    archive_entry_copy_pathname(entry, header->path);
    archive_entry_set_size(entry, (la_int64_t)header->size);
    archive_entry_set_mode(entry, AE_IFREG | header->mode);
    writer->error = error;
    return archive_write_header(writer->archive, entry) == ARCHIVE_OK ||
           write_failed(writer, error);
}

static bool write_data(void *context, Bytes piece, Error *error)
{
    TarWriter *const writer = context;
    writer->error = error;
    return archive_write_data(writer->archive, piece.data, piece.size) == (la_ssize_t)piece.size ||
           write_failed(writer, error);
}

Sink tar_writer_sink(TarWriter *writer)
{
    return (Sink){write_data, writer};
}

bool tar_writer_finish(TarWriter *writer, Error *error)
{
    writer->error = error;
    return archive_write_close(writer->archive) == ARCHIVE_OK || write_failed(writer, error);
}

static uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static bool is_zero(const uint8_t *data, size_t size)
{
    return size == 0 || (data[0] == 0 && memcmp(data, data + 1, size - 1) == 0);
}

static bool take(TarReader *reader, uint8_t *buffer, size_t size, Error *error)
{
    const Supply supply = decompressor_supply(reader->input);
    reader->offset += size;
    return supply.read(supply.context, buffer, size, error);
}

static bool skip_padding(TarReader *reader, Error *error)
{
    uint8_t padding[BLOCK_SIZE];
    const size_t size = round_up(reader->offset, BLOCK_SIZE) - reader->offset;
    return take(reader, padding, size, error) &&
           (is_zero(padding, size) ||
            FAIL(error, STATUS_UNTRUSTED, "there is data between two members"));
}

/* Reads on from the first of the end marker's two blocks. */
static bool read_end(TarReader *reader, Error *error)
{
    uint8_t rest[BLOCK_SIZE + RECORD_SIZE];
    size_t got = 0;
    if (!decompressor_read(reader->input, rest, sizeof rest, &got, error))
        return false;
    if (got < BLOCK_SIZE)
        return FAIL(error, STATUS_UNTRUSTED, "the archive's end marker is cut short");
    const uint64_t padded_end = round_up(reader->offset + BLOCK_SIZE, RECORD_SIZE);
    return (is_zero(rest, got) && (got == BLOCK_SIZE || reader->offset + got == padded_end)) ||
           FAIL(error, STATUS_UNTRUSTED, "there is data after the end of the archive");
}

/* A long name, or pax attributes, stand in a member of their own before the real header. One is
 * allowed: tars disagree on what several mean. */
static bool read_extension(TarReader *reader, uint8_t *blocks, size_t *size, Error *error)
{
    if (blocks[TYPE_OFFSET] != 'L' && blocks[TYPE_OFFSET] != 'x')
        return true;
    const uint64_t length = strtoull((const char *)blocks + SIZE_OFFSET, NULL, 8);
    if (length > EXTENSION_LIMIT)
        return FAIL(error, STATUS_UNTRUSTED, "a tar header is past the limit of %d bytes",
                    EXTENSION_LIMIT);
    *size += round_up(length, BLOCK_SIZE) + BLOCK_SIZE;
    return take(reader, blocks + BLOCK_SIZE, *size - BLOCK_SIZE, error);
}

static const char *kind_of(uint8_t type)
{
    static const char *const kinds[] = {"a hard link", "a symbolic link", "a device",
                                        "a device",    "a folder",        "a pipe"};
    const unsigned index = (unsigned)type - '1';
    return index < COUNT_OF(kinds) ? kinds[index] : "a special member";
}

static bool parse_header(Arena *arena, Bytes blocks, TarHeader *header, Error *error)
{
    AUTO(Parser) parser = allocated(archive_read_new());
    struct archive_entry *entry = NULL;
    archive_read_support_format_tar(parser);
    const int status = archive_read_open_memory(parser, blocks.data, blocks.size) == ARCHIVE_OK
                           ? archive_read_next_header(parser, &entry)
                           : ARCHIVE_FATAL;
    /* A pax name that the locale cannot spell comes with a warning, and as its bytes. */
    const char *const path =
        status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(entry) : NULL;
    if (!path || (status == ARCHIVE_WARN && is_ascii(path)) ||
        archive_filter_bytes(parser, 0) != (la_int64_t)blocks.size || archive_entry_size(entry) < 0)
        return FAIL(error, STATUS_UNTRUSTED, "a tar header is damaged, or it holds no plain tar");

    const uint8_t type = blocks.data[blocks.size - BLOCK_SIZE + TYPE_OFFSET];
    if ((type != '0' && type != '\0') || archive_entry_filetype(entry) != AE_IFREG)
        return FAIL(error, STATUS_UNTRUSTED, "%s is %s, and a bundle holds only regular files",
                    path, kind_of(type));
    if (archive_entry_sparse_count(entry) > 0 || archive_entry_xattr_count(entry) > 0 ||
        archive_entry_acl_types(entry) != 0 || archive_entry_fflags_text(entry))
        return FAIL(error, STATUS_UNTRUSTED, "%s has attributes that the index does not sign",
                    path);
    *header = (TarHeader){arena_string(arena, path), (uint64_t)archive_entry_size(entry),
                          archive_entry_perm(entry)};
    return true;
}

bool tar_read_header(TarReader *reader, Arena *arena, TarHeader *header, Error *error)
{
    uint8_t blocks[EXTENSION_LIMIT + 3 * BLOCK_SIZE] = {0};
    size_t size = 0;
    *header = (TarHeader){0};
    if (!skip_padding(reader, error) ||
        !decompressor_read(reader->input, blocks, BLOCK_SIZE, &size, error))
        return false;
    if (size < BLOCK_SIZE)
        return FAIL(error, STATUS_UNTRUSTED, "the archive is cut short: it has no end marker");
    reader->offset += size;
    if (is_zero(blocks, size))
        return read_end(reader, error);

    if (!read_extension(reader, blocks, &size, error) ||
        !parse_header(arena, (Bytes){blocks, size}, header, error))
        return false;
    reader->offset += header->size;
    return true;
}
