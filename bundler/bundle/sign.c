#include "bundle/sign.h"

#include "base/parallel.h"
#include "bundle/reader.h"
#include "bundle/writer.h"

bool bundle_sign(const SignRequest *request, Bundle *bundle, Error *error)
{
    Arena *const arena = &bundle->arena;
    AUTO(BundleReader) reader = {.fd = -1};
    const BundleOptions options = {.trust = request->trust, .logger = request->logger};
    if (!reader_open(&reader, request->input, &options, bundle, error))
        return false;

    Envelope envelope = reader.envelope;
    if (request->replace)
        envelope.signatures.count = bundle->signers.count = 0;
    envelope_sign(arena, &envelope, request->key);
    bundle->claimed = envelope_claims(arena, &envelope);
    LIST_ADD(arena, &bundle->signers, public_key_fingerprint(arena, &request->key->public_key));
    strings_sort_unique(&bundle->signers);

    AUTO(BundleWriter) writer = {0};
    const WriterOptions output = {request->output, request->mode, request->key, processor_count()};
    if (!writer_open(&writer, output, &envelope, error))
        return false;
    for (size_t i = 0; i < bundle->members.count; i++) {
        Sink sink;
        if (!writer_start_member(&writer, &bundle->members.items[i], &sink, error) ||
            !reader_take_member(&reader, sink, error))
            return false;
    }
    return reader_finish(&reader, error) && writer_commit(&writer, error);
}
