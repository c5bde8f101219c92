/* The first byte says at which layer the rest goes in, so that neither zstd's checksum nor the
 * signature shields the layers below:
 *   z  a whole bundle
 *   t  a tar, which is compressed here
 *   s  a Statement, which is signed here, then a NUL and the tar of the other members
 *   r  a text from a registry or about one */
#include "base/draft.h"
#include "base/path.h"
#include "base/reference.h"
#include "base/text.h"
#include "bundle/bundle.h"
#include "bundle/envelope.h"
#include "bundle/registry/artifact.h"
#include "bundle/registry/challenge.h"
#include "bundle/tar.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <zstd.h>

static void read_bundle(Arena *arena, Bytes bytes, Trust trust)
{
    AUTO(Bundle) bundle = {0};
    AUTO(Fd) memory = memfd_create("bundle", 0);
    Error error = {0};
    if (!fd_write(memory, "memory", bytes, &error) ||
        !bundle_read(arena_printf(arena, "/proc/self/fd/%d", memory), &(BundleOptions){trust},
                     &bundle, &error)) {
        assert(error.status == STATUS_UNTRUSTED || strstr(error.message, "format"));
        return;
    }
    for (size_t i = 0; i < bundle.members.count; i++) {
        const Member *const member = &bundle.members.items[i];
        assert(path_is_plain(member->path) && bundle_member(&bundle, member->path) == member);
    }
    assert(digest_equal(digest_of(bundle.manifest_text),
                        bundle_member(&bundle, bundle.record.manifest)->content.digest));
}

static void read_tar(Arena *arena, Bytes tar, Trust trust)
{
    const size_t capacity = ZSTD_compressBound(tar.size);
    uint8_t *const data = ARENA_NEW(arena, uint8_t, capacity);
    read_bundle(arena, (Bytes){data, ZSTD_compress(data, capacity, tar.data, tar.size, -5)}, trust);
}

static bool add_piece(void *text, Bytes piece, Error *error)
{
    text_add_bytes(text, piece.data, piece.size);
    return true;
}

static void read_statement(Arena *arena, const char *statement, Bytes members)
{
    static const uint8_t padding[512];
    AUTO(SigningKey) key = {0};
    Envelope envelope = {bytes_of_string(statement)};
    signing_key_generate(&key);
    envelope_sign(arena, &envelope, &key);
    const Bytes index = envelope_format(arena, &envelope);

    Text tar = text_new(arena);
    AUTO(TarWriter) writer = {0};
    Error error = {0};
    const bool started =
        tar_writer_open(&writer, (Sink){add_piece, &tar}, &error) &&
        tar_write_header(&writer, &(TarHeader){BUNDLE_INDEX_NAME, index.size, MODE_FILE}, &error);
    assert(started);
    text_add_bytes(&tar, index.data, index.size);
    text_add_bytes(&tar, padding, -index.size % sizeof padding);
    text_add_bytes(&tar, members.data, members.size);
    read_tar(arena, (Bytes){(const uint8_t *)tar.data, tar.length},
             (Trust){.keys = {&key.public_key, 1}});
}

static void read_registry_text(Arena *arena, const char *text)
{
    Error error = {0};
    RegistryReference reference;
    Content layer;
    challenge_choose(arena, (Strings){&text, 1});
    if (registry_reference_parse(arena, text, &reference, &error))
        assert(path_is_plain(reference.repository) && !strpbrk(reference.host, "/@?# "));
    if (artifact_find_layer(bytes_of_string(text), &layer, &error))
        assert(layer.size > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(Arena) arena = {0};
    Cursor input = {{data, size}};
    const uint8_t layer = cursor_u8(&input);
    const Bytes rest = cursor_bytes(&input, size - input.offset);
    const char *const text = size > 1 ? arena_copy(&arena, rest.data, rest.size) : "";
    const size_t after_text = strlen(text) + 1;

    if (layer == 'z')
        read_bundle(&arena, rest, (Trust){.unverified = true});
    else if (layer == 't')
        read_tar(&arena, rest, (Trust){.unverified = true});
    else if (layer == 's' && after_text <= rest.size)
        read_statement(&arena, text, (Bytes){rest.data + after_text, rest.size - after_text});
    else if (layer == 'r')
        read_registry_text(&arena, text);
    return 0;
}
