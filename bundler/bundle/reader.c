#include "bundle/reader.h"

#include "base/draft.h"
#include "base/quote.h"
#include "base/text.h"
#include "bundle/bounds.h"
#include "bundle/members.h"
#include "bundle/statement.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

void BundleReader_cleanup(BundleReader *reader)
{
    HashingCopier_cleanup(&reader->copier);
    Decompressor_cleanup(&reader->input);
    Fd_cleanup(&reader->fd);
    Arena_cleanup(&reader->arena);
}

/* What a forger wrote may stand in the message, and must not get a line of its own there. */
static bool name_bundle(BundleReader *reader, Error *error)
{
    return FAIL(error, error->status, "%s: %s", reader->label,
                quote_line(&reader->arena, error->message));
}

static bool open_input(BundleReader *reader, const char *path, Error *error)
{
    if (!string_equal(path, "-"))
        return stream_open(path, &reader->fd, error);
    if (isatty(STDIN_FILENO))
        return FAIL(error, STATUS_INVALID, "standard input is a terminal; pipe a bundle into it");
    reader->fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    return reader->fd >= 0 || FAIL_ERRNO(error, STATUS_INVALID, "cannot read standard input");
}

static bool read_index(BundleReader *reader, Error *error)
{
    TarHeader header;
    if (!tar_read_header(&reader->tar, &reader->arena, &header, error))
        return false;
    if (!string_equal(header.path, BUNDLE_INDEX_NAME))
        return FAIL(error, STATUS_UNTRUSTED, "not a bundle: its first member is %s, not %s",
                    header.path ? header.path : "missing", BUNDLE_INDEX_NAME);
    if (header.size > BUNDLE_INDEX_LIMIT)
        return FAIL(error, STATUS_UNTRUSTED, "its index has %s, and the limit is %s",
                    size_text(&reader->arena, header.size),
                    size_text(&reader->arena, BUNDLE_INDEX_LIMIT));
    if (header.mode != MODE_FILE)
        return FAIL(error, STATUS_UNTRUSTED, "%s has the mode %04o, not 0644", header.path,
                    header.mode);

    uint8_t *const text = ARENA_NEW(&reader->arena, uint8_t, header.size + 1);
    const Supply supply = decompressor_supply(&reader->input);
    reader->index = (Bytes){text, header.size};
    return supply.read(supply.context, text, header.size, error) &&
           envelope_parse(&reader->arena, reader->index, &reader->envelope, error);
}

static bool check_signature(const Envelope *envelope, const Trust *trust, Bundle *bundle,
                            Error *error)
{
    Arena *const arena = &bundle->arena;
    bundle->claimed = envelope_claims(arena, envelope);
    if (trust->unverified)
        return true;
    bundle->signers = envelope_signers(arena, envelope, trust->keys);
    bundle->verified = bundle->signers.count > 0;
    if (bundle->verified)
        return true;
    if (envelope->signatures.count == 0)
        return FAIL(error, STATUS_UNTRUSTED, "it has no signature");

    Strings trusted = {0};
    for (size_t i = 0; i < trust->keys.count; i++) {
        const char *const fingerprint = public_key_fingerprint(arena, &trust->keys.items[i]);
        if (strings_contain(bundle->claimed, fingerprint))
            return FAIL(error, STATUS_UNTRUSTED,
                        "the signature of %s does not hold: the index was changed after signing",
                        fingerprint);
        LIST_ADD(arena, &trusted, fingerprint);
    }
    return FAIL(error, STATUS_UNTRUSTED,
                "it has no signature by a key that you gave (%s); it claims to be signed by %s",
                strings_join(arena, trusted, ", "),
                bundle->claimed.count > 0 ? strings_join(arena, bundle->claimed, ", ")
                                          : "a key that it does not name");
}

static bool trust_statement(Bytes statement, const Trust *trust, Bundle *bundle, Error *error)
{
    bundle->id = statement_id(&bundle->arena, statement);
    if (trust->id && !string_ends_with(bundle->id, digest_text(*trust->id).hex))
        return FAIL(error, STATUS_UNTRUSTED, "its id is %s, and you asked for sha256:%s",
                    bundle->id, digest_text(*trust->id).hex);
    if (!statement_parse(&bundle->arena, statement, &bundle->members, &bundle->record,
                         &bundle->source, error))
        return false;
    bundle->name = bundle->record.name;
    return !trust->name || string_equal(trust->name, bundle->name) ||
           FAIL(error, STATUS_UNTRUSTED, "its name is \"%s\", and you asked for \"%s\"",
                bundle->name, trust->name);
}

bool reader_open(BundleReader *reader, const char *path, const BundleOptions *options,
                 Bundle *bundle, Error *error)
{
    reader->label = string_equal(path, "-") ? "standard input" : path;
    if (options->label)
        reader->label = options->label;
    reader->logger = options->logger;
    if (!open_input(reader, path, error))
        return false;
    decompressor_open(&reader->input, reader->fd);
    reader->tar = (TarReader){.input = &reader->input};

    if (!read_index(reader, error) ||
        !check_signature(&reader->envelope, &options->trust, bundle, error) ||
        !trust_statement(reader->envelope.payload, &options->trust, bundle, error))
        return name_bundle(reader, error);
    reader->members = bundle->members;
    reader->total = members_size(bundle->members);
    return true;
}

/* `found` stands where the index has the next member, or the end. */
static bool refuse_member(const BundleReader *reader, const char *found, Error *error)
{
    const Member *const expected = &reader->members.items[reader->next];
    if (!found)
        return FAIL(error, STATUS_UNTRUSTED, "the member %s is missing", expected->path);
    const Member *const listed = members_find(reader->members, found);
    if (listed ? listed < expected : string_equal(found, BUNDLE_INDEX_NAME))
        return FAIL(error, STATUS_UNTRUSTED, "the member %s is repeated", found);
    if (!listed)
        return FAIL(error, STATUS_UNTRUSTED, "the member %s is not in the signed index", found);
    return FAIL(error, STATUS_UNTRUSTED, "the member %s is missing or out of order: %s came first",
                expected->path, found);
}

static bool read_counted(void *context, void *buffer, size_t size, Error *error)
{
    BundleReader *const reader = context;
    const Supply supply = decompressor_supply(&reader->input);
    reader->done += size;
    log_progress(reader->logger, "verifying", reader->done, reader->total);
    return supply.read(supply.context, buffer, size, error);
}

static bool take_member(BundleReader *reader, Sink sink, Error *error)
{
    AUTO(Arena) arena = {0};
    const Member *const member = &reader->members.items[reader->next];
    TarHeader header;
    if (!tar_read_header(&reader->tar, &arena, &header, error))
        return false;
    if (!string_equal(header.path, member->path))
        return refuse_member(reader, header.path, error);
    if (header.size != member->content.size)
        return FAIL(error, STATUS_UNTRUSTED,
                    "%s has %" PRIu64 " bytes, and the signed size is %" PRIu64, member->path,
                    header.size, member->content.size);
    if (header.mode != member->mode)
        return FAIL(error, STATUS_UNTRUSTED, "%s has the mode %04o, and the signed mode is %04o",
                    member->path, header.mode, member->mode);

    Digest digest;
    if (!hashing_copier_run(&reader->copier, (Supply){read_counted, reader}, header.size, sink,
                            &digest, error))
        return false;
    reader->next++;
    return digest_equal(digest, member->content.digest) ||
           FAIL(error, STATUS_UNTRUSTED,
                "%s was changed: its digest is %s, and the signed digest is %s", member->path,
                digest_text(digest).hex, digest_text(member->content.digest).hex);
}

bool reader_take_member(BundleReader *reader, Sink sink, Error *error)
{
    return take_member(reader, sink, error) || name_bundle(reader, error);
}

bool reader_finish(BundleReader *reader, Error *error)
{
    TarHeader header;
    return (tar_read_header(&reader->tar, &reader->arena, &header, error) &&
            (!header.path || refuse_member(reader, header.path, error))) ||
           name_bundle(reader, error);
}
