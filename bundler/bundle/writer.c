#include "bundle/writer.h"

#include "base/text.h"
#include "bundle/bounds.h"

void BundleWriter_cleanup(BundleWriter *writer)
{
    LeakScan_cleanup(&writer->scan);
    TarWriter_cleanup(&writer->tar);
    Compressor_cleanup(&writer->compressor);
    Draft_cleanup(&writer->draft);
}

bool writer_open(BundleWriter *writer, WriterOptions options, const Envelope *envelope,
                 Error *error)
{
    AUTO(Arena) arena = {0};
    const Bytes index = envelope_format(&arena, envelope);
    if (index.size > BUNDLE_INDEX_LIMIT ||
        json_values_at_most(envelope->payload) > BUNDLE_STATEMENT_VALUE_LIMIT)
        return FAIL(error, STATUS_INVALID,
                    "the index would be past the limit of %s or %d JSON values; split the manifest",
                    size_text(&arena, BUNDLE_INDEX_LIMIT), BUNDLE_STATEMENT_VALUE_LIMIT);
    if (envelope->signatures.count > BUNDLE_SIGNATURE_LIMIT)
        return FAIL(error, STATUS_INVALID,
                    "the bundle has %d signatures, which is the limit; --replace drops them",
                    BUNDLE_SIGNATURE_LIMIT);

    const Member member = {BUNDLE_INDEX_NAME, {.size = index.size}, MODE_FILE};
    Sink sink;
    writer->scan = leak_scan_open(options.key);
    return draft_open(&writer->draft, options.path, options.mode, error) &&
           compressor_open(&writer->compressor, options.threads, draft_sink(&writer->draft),
                           error) &&
           tar_writer_open(&writer->tar, compressor_sink(&writer->compressor), error) &&
           writer_start_member(writer, &member, &sink, error) &&
           sink.write(sink.context, index, error);
}

static bool write_piece(void *context, Bytes piece, Error *error)
{
    BundleWriter *const writer = context;
    if (leak_scan_finds(writer->scan, piece))
        return FAIL(error, STATUS_INVALID,
                    "%s holds the signing key, and no bundle may; take it out of that file, or "
                    "sign with another key",
                    writer->member);
    const Sink tar = tar_writer_sink(&writer->tar);
    return tar.write(tar.context, piece, error);
}

bool writer_start_member(BundleWriter *writer, const Member *member, Sink *sink, Error *error)
{
    const TarHeader header = {member->path, member->content.size, member->mode};
    writer->member = member->path;
    *sink = (Sink){write_piece, writer};
    return tar_write_header(&writer->tar, &header, error);
}

bool writer_commit(BundleWriter *writer, Error *error)
{
    return tar_writer_finish(&writer->tar, error) &&
           compressor_finish(&writer->compressor, error) && draft_commit(&writer->draft, error);
}
