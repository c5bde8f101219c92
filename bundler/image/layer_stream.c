#include "image/layer_stream.h"

#include "base/interrupt.h"

#include <archive.h>

enum { READ_SIZE = 256 * 1024 };

void LayerStream_cleanup(LayerStream *stream)
{
    if (stream->filter) {
        archive_read_free(stream->filter);
        Fd_cleanup(&stream->fd);
    }
    Hasher_cleanup(&stream->hasher);
    *stream = (LayerStream){0};
}

static bool accept_status(LayerStream *stream, int status, Error *error)
{
    stream->ended = status == ARCHIVE_EOF;
    return status == ARCHIVE_OK || stream->ended ||
           FAIL(error, STATUS_UNTRUSTED, "it is damaged (%s)",
                archive_error_string(stream->filter));
}

bool layer_stream_open(LayerStream *stream, LayerFile file, Error *error)
{
    struct archive *const filter = allocated(archive_read_new());
    struct archive_entry *entry = NULL;
    *stream = (LayerStream){file, filter, .fd = -1};
    archive_read_support_filter_gzip(filter);
    archive_read_support_filter_zstd(filter);
    archive_read_support_filter_xz(filter);
    archive_read_support_filter_bzip2(filter);
    archive_read_support_format_raw(filter);
    archive_read_support_format_empty(filter);
    return file_open(file.path, &stream->fd, &stream->size, error) &&
           accept_status(stream, archive_read_open_fd(filter, stream->fd, READ_SIZE), error) &&
           accept_status(stream, archive_read_next_header(filter, &entry), error);
}

bool layer_stream_read(LayerStream *stream, Bytes *piece, Error *error)
{
    const void *data = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    if (!interrupt_check(error) ||
        (!stream->ended &&
         !accept_status(stream, archive_read_data_block(stream->filter, &data, &size, &offset),
                        error)))
        return false;
    *piece = (Bytes){data, stream->ended ? 0 : size};
    hasher_add(&stream->hasher, *piece);
    log_progress(stream->file.logger, stream->file.label,
                 stream->ended ? stream->size : (uint64_t)archive_filter_bytes(stream->filter, -1),
                 stream->size);
    return true;
}

bool layer_stream_finish(LayerStream *stream, Digest *diff_id, Error *error)
{
    Bytes piece;
    while (!stream->ended)
        if (!layer_stream_read(stream, &piece, error))
            return false;
    *diff_id = hasher_finish(&stream->hasher).digest;
    return true;
}

bool layer_diff_id(LayerFile file, Digest *diff_id, Error *error)
{
    AUTO(LayerStream) stream = {0};
    return layer_stream_open(&stream, file, error) && layer_stream_finish(&stream, diff_id, error);
}
