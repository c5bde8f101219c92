/* The index comes first in a bundle, yet holds every digest. Those of fixtures and their inputs are
 * taken from the record, and confirmed as the bytes go by, so these files are read only once. */
#include "bundle/pack.h"

#include "base/path.h"
#include "base/text.h"
#include "bundle/members.h"
#include "bundle/statement.h"
#include "bundle/writer.h"

#include <string.h>
#include <sys/stat.h>

/* The Content of each input, by path, as the build read it. */
static Map recorded_contents(Arena *arena, const Record *record)
{
    Map contents = {0};
    for (size_t i = 0; i < record->fixtures.count; i++) {
        const RecordFiles inputs = record->fixtures.items[i]->inputs;
        for (size_t j = 0; j < inputs.count; j++)
            map_add(arena, &contents, inputs.items[j].name, &inputs.items[j].content);
    }
    return contents;
}

static bool describe_carried(const Manifest *manifest, const Content *recorded, Member *member,
                             Error *error)
{
    if (string_equal(member->path, manifest->path)) {
        member->content = (Content){digest_of(manifest->text), manifest->text.size};
        member->mode = MODE_FILE;
        return true;
    }
    AUTO(Arena) arena = {0};
    const char *file = NULL;
    struct stat status;
    if (!manifest_find_file(&arena, manifest, member->path, &file, error) ||
        !manifest_check_no_key(manifest, member->path, error))
        return false;
    member->mode =
        stat(file, &status) == 0 && (status.st_mode & S_IXUSR) ? MODE_PROGRAM : MODE_FILE;
    if (recorded)
        member->content = *recorded;
    return recorded || file_digest(file, &member->content, error);
}

static bool list_members(Arena *arena, const PackRequest *request, Members *members, Error *error)
{
    const Record *const record = request->record;
    LIST_ADD(arena, members, (Member){.path = BUNDLE_SUMS_NAME, .mode = MODE_FILE});

    const Map fixture_paths = record_paths(arena, record);
    for (size_t i = 0; i < record->fixtures.count; i++) {
        const RecordFixture *const fixture = record->fixtures.items[i];
        if (fixture->publish)
            LIST_ADD(arena, members, (Member){fixture->path, fixture->content, fixture->mode});
    }

    const Map recorded = recorded_contents(arena, record);
    const Strings carried = manifest_carried_files(arena, request->manifest);
    for (size_t i = 0; i < carried.count; i++) {
        Member member = {.path = carried.items[i]};
        if (map_has(&fixture_paths, member.path))
            continue;
        if (!describe_carried(request->manifest, map_get(&recorded, member.path), &member, error))
            return false;
        LIST_ADD(arena, members, member);
    }
    members_sort(members);
    return true;
}

typedef struct {
    const PackRequest *request;
    BundleWriter *writer;
    HashingCopier *copier;
    uint64_t done;
    uint64_t total;
    const char *path; /* of the member being read */
    Fd fd;
} Packing;

static bool refuse_change(const char *path, Error *error)
{
    return FAIL(error, STATUS_NO, "%s changed while it was being packed; run pack again", path);
}

static bool read_piece(void *context, void *buffer, size_t size, Error *error)
{
    Packing *const packing = context;
    size_t got = 0;
    packing->done += size;
    log_progress(packing->request->logger, "packing", packing->done, packing->total);
    return fd_read(packing->fd, packing->path, buffer, size, &got, error) &&
           (got == size || refuse_change(packing->path, error));
}

static bool add_file(Packing *packing, const Member *member, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Fd) fd = -1;
    const char *file = NULL;
    if (!path_resolve_within(&arena, packing->request->manifest->root, member->path, &file,
                             error) ||
        !file_open(file, &fd, NULL, error))
        return false;

    packing->path = member->path;
    packing->fd = fd;
    Sink sink;
    Digest digest;
    uint8_t beyond = 0;
    size_t surplus = 0;
    if (!writer_start_member(packing->writer, member, &sink, error) ||
        !hashing_copier_run(packing->copier, (Supply){read_piece, packing}, member->content.size,
                            sink, &digest, error) ||
        !fd_read(fd, member->path, &beyond, sizeof beyond, &surplus, error))
        return false;
    return (surplus == 0 && digest_equal(digest, member->content.digest)) ||
           refuse_change(member->path, error);
}

static bool write_bundle(const PackRequest *request, const Envelope *envelope, Members members,
                         Bytes sums, Error *error)
{
    AUTO(BundleWriter) writer = {0};
    AUTO(HashingCopier) copier = {0};
    Packing packing = {request, &writer, &copier, .done = sums.size,
                       .total = members_size(members)};
    Sink sink;
    const WriterOptions output = {request->output, MODE_OUTPUT, request->key, request->threads};
    if (!writer_open(&writer, output, envelope, error) ||
        !writer_start_member(&writer, &members.items[0], &sink, error) ||
        !sink.write(sink.context, sums, error))
        return false;
    for (size_t i = 1; i < members.count; i++)
        if (!add_file(&packing, &members.items[i], error))
            return false;
    return writer_commit(&writer, error);
}

bool bundle_pack(const PackRequest *request, Bundle *bundle, Error *error)
{
    Arena *const arena = &bundle->arena;
    if (!list_members(arena, request, &bundle->members, error))
        return false;
    const Bytes sums = members_sums(arena, bundle->members);
    bundle->members.items[0].content = (Content){digest_of(sums), sums.size};
    if (!members_check(bundle->members, request->record, error))
        return FAIL_WITHIN(error, "cannot pack %s", request->manifest->file);

    Envelope envelope = {
        .payload = statement_format(arena, bundle->members, request->record, request->source)};
    envelope_sign(arena, &envelope, request->key);
    bundle->name = request->record->name;
    bundle->id = statement_id(arena, envelope.payload);
    bundle->source = request->source;
    bundle->verified = true;
    bundle->signers = bundle->claimed = envelope_claims(arena, &envelope);
    bundle->record = *request->record;
    bundle->manifest_text = request->manifest->text;
    return write_bundle(request, &envelope, bundle->members, sums, error);
}

bool pack_check_source(const char *source, Error *error)
{
    enum { SHORTEST_COMMIT = 4, LONGEST_COMMIT = 64 };
    const char *const at = strrchr(source, '@');
    const size_t digits = at ? strspn(at + 1, "0123456789abcdefABCDEF") : 0;
    if (!at || at == source || at[1 + digits] || digits < SHORTEST_COMMIT ||
        digits > LONGEST_COMMIT)
        return FAIL(error, STATUS_INVALID,
                    "a source is URL@COMMIT, with the commit as `git rev-parse HEAD` prints it");
    /* CI systems put their token into a checkout's URL. */
    const char *host = source;
    const bool is_web = string_take(&host, "https://") || string_take(&host, "http://");
    return !is_web || host + strcspn(host, "/@") == at || host[strcspn(host, "/@")] == '/' ||
           FAIL(error, STATUS_INVALID, "the source's URL holds a user or a token; leave that out");
}
