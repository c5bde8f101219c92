/* Seeded properties of packing and reading. tests/commands/bundle-forgeries.bats has the cases. */
#include "support/unit.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "build/build.h"
#include "bundle/pack.h"
#include "bundle/tar.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

enum { FILE_LIMIT = 8, TAR_BLOCK = 512 };

typedef struct {
    const char *path;
    Bytes bytes;
    mode_t mode;
} File;

typedef struct {
    Arena arena;
    Scratch scratch;
    SigningKey key;
    Record record;
    PackRequest request;
    File files[FILE_LIMIT];
    size_t count;
} Project;

static void Project_cleanup(Project *project)
{
    SigningKey_cleanup(&project->key);
    Scratch_cleanup(&project->scratch);
    Arena_cleanup(&project->arena);
}

static uint64_t draw(unsigned *seed, uint64_t bound)
{
    return (uint64_t)rand_r(seed) % bound;
}

static const char *random_path(Arena *arena, unsigned *seed, size_t index)
{
    static const char *const syllables[] = {"a", "Z", "-", ".b", "é", "行", "x y", "0123456789"};
    Text path = text_new(arena);
    text_add(&path, "out");
    for (uint64_t levels = 1 + draw(seed, 4); levels > 0; levels--) {
        text_add(&path, "/");
        for (uint64_t length = 1 + draw(seed, 20); length > 0; length--)
            text_add(&path, syllables[draw(seed, COUNT_OF(syllables))]);
    }
    text_printf(&path, "%zu", index);
    return path.data;
}

/* Sizes gather where tar's blocks and the copier's pieces end. */
static Bytes random_bytes(Arena *arena, unsigned *seed)
{
    static const uint64_t edges[] = {1, TAR_BLOCK, 5000, COPIER_PIECE_SIZE, 2 * COPIER_PIECE_SIZE};
    const uint64_t size = edges[draw(seed, COUNT_OF(edges))] - 1 + draw(seed, 3);
    uint8_t *const data = ARENA_NEW(arena, uint8_t, size + 1);
    for (uint64_t i = 0; i < size; i += 1 + draw(seed, 64))
        data[i] = (uint8_t)draw(seed, 256);
    return (Bytes){data, size};
}

static const char *in_project(Project *project, const char *name)
{
    return path_join(&project->arena, project->scratch.path, name);
}

/* Makes each of `project->files` a fixture, copied from in/N. */
static void build_project(Project *project)
{
    Arena *const arena = &project->arena;
    assert_ok(scratch_open(&project->scratch, NULL, &error));
    Text text = text_new(arena);
    text_add(&text, "schema: 1\nname: sample\ntarget: gfx90a\nfixtures:\n");
    for (size_t i = 0; i < project->count; i++) {
        const File *const file = &project->files[i];
        const char *const source = arena_printf(arena, "in/%zu", i);
        assert_ok(file_write(in_project(project, source), file->bytes, file->mode, &error));
        text_printf(&text, "  f%zu: {path: '%s', file: {source: %s}}\n", i, file->path, source);
    }
    const char *const file = in_project(project, "sample.yaml");
    const Manifest *manifest = NULL;
    Build build = {0};
    assert_ok(file_write(file, bytes_of_string(text.data), MODE_FILE, &error));
    assert_ok(manifest_load(arena, file, &(ManifestOptions){0}, &manifest, &error));
    assert_ok(build_run(arena, manifest, &(BuildOptions){.jobs = 1, .isolated = true},
                        &(BuildRequest){.fixtures = manifest->build_order}, &build, &error));

    signing_key_generate(&project->key);
    project->record = build.record;
    project->request = (PackRequest){manifest, &project->record, &project->key,
                                     in_project(project, "sample.tar.zst"), .threads = 2};
}

static Bytes bytes_at(Arena *arena, const char *path)
{
    Bytes bytes = {0};
    assert_ok(file_read(arena, path, UINT32_MAX, &bytes, &error));
    return bytes;
}

static Bytes packed(Project *project)
{
    AUTO(Bundle) bundle = {0};
    assert_ok(bundle_pack(&project->request, &bundle, &error));
    return bytes_at(&project->arena, project->request.output);
}

static Bytes small_bundle(Project *project)
{
    project->files[project->count++] = (File){"out/a", bytes_of_string("a fixture"), MODE_FILE};
    build_project(project);
    return packed(project);
}

static Trust trust_in(Project *project)
{
    return (Trust){.keys = {&project->key.public_key, 1}};
}

/* Whether it verifies. A refusal must be STATUS_UNTRUSTED. */
static bool verifies(Project *project, Bytes bytes)
{
    AUTO(Bundle) bundle = {0};
    AUTO(Fd) memory = memfd_create("bundle", 0);
    Error refusal = {0};
    assert_ok(fd_write(memory, "memory", bytes, &error));
    const char *const path = arena_printf(&bundle.arena, "/proc/self/fd/%d", memory);
    if (bundle_read(path, &(BundleOptions){trust_in(project)}, &bundle, &refusal))
        return true;
    assert_int_equal(refusal.status, STATUS_UNTRUSTED);
    return false;
}

static Bytes decompressed(Arena *arena, Bytes bytes)
{
    enum { CAPACITY = 16 * 1024 };
    uint8_t *const data = ARENA_NEW(arena, uint8_t, CAPACITY);
    const size_t size = ZSTD_decompress(data, CAPACITY, bytes.data, bytes.size);
    assert_false(ZSTD_isError(size));
    return (Bytes){data, size};
}

static bool tar_verifies(Project *project, Bytes tar)
{
    AUTO(Arena) arena = {0};
    const size_t capacity = ZSTD_compressBound(tar.size);
    uint8_t *const data = ARENA_NEW(&arena, uint8_t, capacity);
    return verifies(project, (Bytes){data, ZSTD_compress(data, capacity, tar.data, tar.size, -5)});
}

static Bytes flipped(Arena *arena, Bytes bytes, uint64_t offset, uint64_t bit)
{
    uint8_t *const data = (uint8_t *)arena_copy(arena, bytes.data, bytes.size);
    data[offset] ^= 1U << bit;
    return (Bytes){data, bytes.size};
}

static void what_is_packed_is_what_is_unpacked(void **state)
{
    for (unsigned round = 0; round < 20; round++) {
        unsigned seed = round;
        AUTO(Project) project = {.count = 1 + draw(&seed, FILE_LIMIT)};
        for (size_t i = 0; i < project.count; i++) {
            project.files[i].path = random_path(&project.arena, &seed, i);
            project.files[i].bytes = random_bytes(&project.arena, &seed);
            project.files[i].mode = draw(&seed, 2) ? MODE_PROGRAM : MODE_FILE;
        }
        build_project(&project);
        const Bytes first = packed(&project);
        project.request.threads = 1 + round % 5;
        assert_true(bytes_equal(first, packed(&project)));

        AUTO(Bundle) bundle = {0};
        const BundleOptions options = {trust_in(&project), .unpack = true};
        assert_ok(bundle_read(project.request.output, &options, &bundle, &error));
        assert_int_equal(bundle.members.count, 2 + 2 * project.count);
        assert_true(bytes_equal(bundle.manifest_text, project.request.manifest->text));
        for (size_t i = 0; i < project.count; i++) {
            const char *const path = path_join(&project.arena, bundle.tree, project.files[i].path);
            struct stat status;
            assert_true(bytes_equal(bytes_at(&project.arena, path), project.files[i].bytes));
            assert_int_equal(stat(path, &status), 0);
            assert_int_equal(status.st_mode & 07777, project.files[i].mode);
        }
    }
}

/* A few bits, such as those of the window's size, do not change what comes out. */
static void any_one_bit_of_the_file_is_caught_or_is_a_recompression(void **state)
{
    AUTO(Project) project = {0};
    const Bytes good = small_bundle(&project);
    const Bytes tar = decompressed(&project.arena, good);
    unsigned seed = 1;
    assert_true(verifies(&project, good));
    for (uint64_t offset = 0; offset < good.size; offset++) {
        AUTO(Arena) arena = {0};
        const Bytes bad = flipped(&arena, good, offset, draw(&seed, 8));
        if (verifies(&project, bad))
            assert_true(bytes_equal(decompressed(&arena, bad), tar));
    }
}

/* Under fresh compression zstd's checksum catches nothing. What may pass: another terminator of a
 * header's checksum, and another start of the key's id, which leaves a signature without its hint.
 */
static void any_one_bit_of_the_archive_is_caught_or_means_nothing(void **state)
{
    enum { CHECKSUM_END = 154 };
    static const char hint_start[] = "keyid\":\"" FINGERPRINT_PREFIX;
    AUTO(Project) project = {0};
    const Bytes tar = decompressed(&project.arena, small_bundle(&project));
    const uint8_t *const hint = memmem(tar.data, tar.size, hint_start, strlen(hint_start));
    unsigned seed = 2;
    assert_true(tar_verifies(&project, tar));
    for (uint64_t offset = 0; offset < tar.size; offset += 1 + draw(&seed, 3)) {
        AUTO(Arena) arena = {0};
        const uint8_t *const block = tar.data + offset / TAR_BLOCK * TAR_BLOCK;
        const bool in_terminator =
            memcmp(block + 257, "ustar", 5) == 0 && offset % TAR_BLOCK - CHECKSUM_END < 2;
        const bool in_hint = (uint64_t)(tar.data + offset - hint) < strlen(hint_start);
        if (tar_verifies(&project, flipped(&arena, tar, offset, draw(&seed, 8))) &&
            !in_terminator && !in_hint)
            fail_msg("a bit of byte %zu went unnoticed", (size_t)offset);
    }
}

static void a_cut_at_any_point_is_caught(void **state)
{
    AUTO(Project) project = {0};
    const Bytes good = small_bundle(&project);
    const Bytes tar = decompressed(&project.arena, good);
    for (uint64_t size = 0; size < good.size; size++)
        assert_false(verifies(&project, (Bytes){good.data, size}));
    for (uint64_t size = 0; size < tar.size; size += 32) {
        assert_false(tar_verifies(&project, (Bytes){tar.data, size}));
        assert_false(tar_verifies(&project, (Bytes){tar.data, size + 31}));
    }
}

static void a_file_that_changed_since_the_build_is_not_packed(void **state)
{
    static const char *const paths[] = {"in/0", "out/a", "sample.yaml"};
    static const char *const changes[] = {"A fixture", "a fixture, longer", "shorter"};
    for (size_t i = 0; i < COUNT_OF(paths) * COUNT_OF(changes); i++) {
        AUTO(Project) project = {0};
        AUTO(Bundle) bundle = {0};
        const Bytes earlier = small_bundle(&project);
        const char *const path = paths[i % COUNT_OF(paths)];
        assert_ok(file_write(in_project(&project, path),
                             bytes_of_string(changes[i / COUNT_OF(paths)]), MODE_FILE, &error));
        assert_fails(bundle_pack(&project.request, &bundle, &error), STATUS_NO,
                     arena_printf(&project.arena, "%s changed", path));
        assert_true(bytes_equal(bytes_at(&project.arena, project.request.output), earlier));
    }
}

enum { LARGE_SIZE = (COPIER_PIECE_COUNT + 2) * COPIER_PIECE_SIZE };

static void overwrite_the_end(void *path, const char *label, uint64_t done, uint64_t total)
{
    AUTO(Fd) fd = done > LARGE_SIZE / 2 ? open(path, O_WRONLY) : -1;
    assert_true(fd < 0 || pwrite(fd, "!", 1, LARGE_SIZE - 1) == 1);
}

/* The file is larger than the copier's ring, which thus goes round. */
static void a_file_that_changes_while_it_is_read_is_not_packed(void **state)
{
    AUTO(Project) project = {.count = 1};
    AUTO(Bundle) bundle = {0};
    uint8_t *const data = ARENA_NEW(&project.arena, uint8_t, LARGE_SIZE);
    for (size_t piece = 0; piece < LARGE_SIZE / COPIER_PIECE_SIZE; piece++)
        data[piece * COPIER_PIECE_SIZE] = (uint8_t)piece;
    project.files[0] = (File){"out/large", {data, LARGE_SIZE}, MODE_FILE};
    build_project(&project);
    assert_true(verifies(&project, packed(&project)));

    const Logger meddler = {.progress = overwrite_the_end,
                            .context = (void *)in_project(&project, "in/0")};
    project.request.logger = &meddler;
    assert_fails(bundle_pack(&project.request, &bundle, &error), STATUS_NO, "in/0 changed");
}

static void a_header_holds_a_size_past_8_gib(void **state)
{
    AUTO(Project) project = {0};
    AUTO(Draft) draft = {0};
    AUTO(Compressor) compressor = {0};
    AUTO(TarWriter) writer = {0};
    const TarHeader huge = {"huge", (UINT64_C(1) << 35) + 1, MODE_FILE};
    assert_ok(scratch_open(&project.scratch, NULL, &error));
    assert_ok(draft_open(&draft, in_project(&project, "huge"), MODE_FILE, &error));
    assert_ok(compressor_open(&compressor, 1, draft_sink(&draft), &error));
    assert_ok(tar_writer_open(&writer, compressor_sink(&compressor), &error));
    assert_ok(tar_write_header(&writer, &huge, &error));
    assert_ok(compressor_finish(&compressor, &error));

    AUTO(Decompressor) input = {0};
    TarHeader header;
    lseek(draft.fd, 0, SEEK_SET);
    decompressor_open(&input, draft.fd);
    assert_ok(tar_read_header(&(TarReader){&input}, &project.arena, &header, &error));
    assert_int_equal(header.size, huge.size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_packed_is_what_is_unpacked),
        cmocka_unit_test(any_one_bit_of_the_file_is_caught_or_is_a_recompression),
        cmocka_unit_test(any_one_bit_of_the_archive_is_caught_or_means_nothing),
        cmocka_unit_test(a_cut_at_any_point_is_caught),
        cmocka_unit_test(a_file_that_changed_since_the_build_is_not_packed),
        cmocka_unit_test(a_file_that_changes_while_it_is_read_is_not_packed),
        cmocka_unit_test(a_header_holds_a_size_past_8_gib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
