#include "support/unit.h"

#include "base/text.h"
#include "codeobj/extract.h"

#include <openssl/evp.h>
#include <zlib.h>
#include <zstd.h>

static const Target gfx90a = {"gfx90a"};

static Bytes bytes_of(Text text)
{
    return (Bytes){(const uint8_t *)text.data, text.length};
}

static void add_number(Text *text, uint64_t number, size_t size)
{
    text_add_bytes(text, &number, size);
}

/* Another target's code comes first, so that the wanted bytes start at an odd place. */
static Bytes plain_bundle(Arena *arena, Bytes code)
{
    static const char *const ids[] = {"hip-amdgcn-amd-amdhsa-gfx906",
                                      "hip-amdgcn-amd-amdhsa-gfx90a"};
    const uint64_t start = 32 + 2 * (24 + strlen(ids[0]));
    Text text = text_new(arena);
    text_add(&text, "__CLANG_OFFLOAD_BUNDLE__");
    add_number(&text, COUNT_OF(ids), 8);
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        add_number(&text, start + i * strlen("other"), 8);
        add_number(&text, i == 0 ? strlen("other") : code.size, 8);
        add_number(&text, strlen(ids[i]), 8);
        text_add(&text, ids[i]);
    }
    text_add(&text, "other");
    text_add_bytes(&text, code.data, code.size);
    return bytes_of(text);
}

static Bytes compressed_bundle(Arena *arena, Bytes plain, unsigned version, Compression method)
{
    uLongf size = plain.size * 2 + 64;
    uint8_t *const stream = ARENA_NEW(arena, uint8_t, size);
    if (method == COMPRESSION_ZLIB)
        assert_int_equal(compress2(stream, &size, plain.data, plain.size, 1), Z_OK);
    else
        size = ZSTD_compress(stream, size, plain.data, plain.size, 1);
    uint8_t md5[EVP_MAX_MD_SIZE];
    assert_true(EVP_Digest(plain.data, plain.size, md5, NULL, EVP_md5(), NULL));

    const size_t width = version == 3 ? 8 : 4;
    Text text = text_new(arena);
    text_add(&text, "CCOB");
    add_number(&text, version, 2);
    add_number(&text, method == COMPRESSION_ZSTD, 2);
    if (version > 1)
        add_number(&text, 16 + 2 * width + size, width);
    add_number(&text, plain.size, width);
    text_add_bytes(&text, md5, 8);
    text_add_bytes(&text, stream, size);
    return bytes_of(text);
}

enum { FORMS = 7 };

/* Form 0 is plain. The copy ends where its memory does, so the sanitizer sees any overrun. */
static Bytes bundle_in_form(Arena *arena, Bytes code, unsigned form)
{
    Bytes bundle = plain_bundle(arena, code);
    if (form > 0)
        bundle = compressed_bundle(arena, bundle, (form + 1) / 2,
                                   form % 2 ? COMPRESSION_ZLIB : COMPRESSION_ZSTD);
    bundle.data = memcpy(ARENA_NEW(arena, uint8_t, bundle.size), bundle.data, bundle.size);
    return bundle;
}

static Bytes sample_code(Arena *arena, size_t size)
{
    Text text = text_new(arena);
    for (uint64_t i = 0; text.length < size; i++) {
        text_add(&text, "CCOB");
        add_number(&text, i * i, 3);
    }
    return bytes_of(text);
}

static bool collect(void *text, Bytes piece, Error *error)
{
    (void)error;
    text_add_bytes(text, piece.data, piece.size);
    return true;
}

static bool extracted(Arena *arena, Bytes file, const uint64_t *index, Bytes *bytes, Error *error)
{
    AUTO(Container) container = {0};
    DeviceCode code;
    Text text = text_new(arena);
    const bool done = container_read(&container, file, "file", error) &&
                      container_select(&container, gfx90a, index, &code, error) &&
                      extract_stream(&container, &code, NULL, (Sink){collect, &text}, NULL, error);
    *bytes = bytes_of(text);
    return done;
}

static void code_of_several_pieces_comes_out_whole(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    const Bytes code = sample_code(&arena, 9 * 1024 * 1024);
    Bytes bytes;
    for (unsigned form = 0; form < FORMS; form += 3) {
        assert_ok(extracted(&arena, bundle_in_form(&arena, code, form), NULL, &bytes, &error));
        assert_true(bytes_equal(bytes, code));
    }
}

static void bundles_in_a_row_are_found_by_size_and_not_by_search(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    Text row = text_new(&arena);
    for (unsigned form = 0; form < FORMS; form++) {
        const Bytes bundle = bundle_in_form(&arena, sample_code(&arena, 100 + 7 * form), form);
        text_add_bytes(&row, bundle.data, bundle.size);
        text_add_bytes(&row, "\0\0\0", form % 3);
    }
    Bytes bytes;
    for (uint64_t index = 0; index < FORMS; index++) {
        assert_ok(extracted(&arena, bytes_of(row), &index, &bytes, &error));
        assert_true(bytes_equal(bytes, sample_code(&arena, 100 + 7 * index)));
    }
    assert_fails(extracted(&arena, bytes_of(row), NULL, &bytes, &error), STATUS_INVALID,
                 "holds 7 code objects that fit gfx90a");
    text_add(&row, "junk");
    assert_fails(extracted(&arena, bytes_of(row), NULL, &bytes, &error), STATUS_INVALID,
                 "is not an offload bundle");
}

static void an_image_without_a_size_is_read_to_its_end_only(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    const Bytes code = sample_code(&arena, 3000);
    for (unsigned form = 0; form < FORMS; form++) {
        AUTO(Container) container = {0};
        AUTO(LoadedCode) loaded = {0};
        DeviceCode chosen;
        const Bytes bundle = bundle_in_form(&arena, code, form);
        assert_ok(container_read_image(&container, bundle.data, "image", &error));
        assert_int_equal(container.bytes.size, bundle.size);
        assert_ok(container_select(&container, gfx90a, NULL, &chosen, &error));
        assert_ok(container_load(&container, &chosen, &loaded, &error));
        assert_true(bytes_equal(loaded.bytes, code));
    }
    AUTO(Container) container = {0};
    assert_fails(container_read_image(&container, "x", "image", &error), STATUS_INVALID,
                 "not a code object or an offload bundle");
}

static void a_cut_at_any_point_is_refused(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    Bytes bytes;
    for (unsigned form = 0; form < FORMS; form++) {
        const Bytes bundle = bundle_in_form(&arena, sample_code(&arena, 60), form);
        for (uint64_t size = form > 0 ? 4 : 24; size < bundle.size; size++)
            assert_fails(extracted(&arena, (Bytes){bundle.data, size}, NULL, &bytes, &error),
                         STATUS_INVALID, "cut short");
    }
}

/* A stream has bits that mean nothing, so not every flip can be an error. */
static void no_flipped_bit_in_a_compressed_bundle_gives_other_bytes(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    const Bytes code = sample_code(&arena, 40);
    for (unsigned form = 1; form < FORMS; form++) {
        const Bytes bundle = bundle_in_form(&arena, code, form);
        for (uint64_t bit = 0; bit < 8 * bundle.size; bit += 3) {
            AUTO(Arena) scratch = {0};
            uint8_t *const copy = (uint8_t *)arena_copy(&scratch, bundle.data, bundle.size);
            copy[bit / 8] ^= 1 << bit % 8;
            Bytes bytes;
            Error error = {0};
            if (extracted(&scratch, (Bytes){copy, bundle.size}, NULL, &bytes, &error))
                assert_true(bytes_equal(bytes, code));
            else
                assert_int_equal(error.status, STATUS_INVALID);
        }
    }
}

static bool refuse(void *context, Bytes piece, Error *error)
{
    (void)context;
    (void)piece;
    return FAIL(error, STATUS_UNABLE, "the disk is full");
}

static void a_failure_of_the_sink_is_passed_on(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    AUTO(Container) container = {0};
    assert_ok(container_read(&container, bundle_in_form(&arena, sample_code(&arena, 9), 6), "file",
                             &error));
    assert_fails(
        extract_stream(&container, container.codes.items, NULL, (Sink){refuse}, NULL, &error),
        STATUS_UNABLE, "the disk is full");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_of_several_pieces_comes_out_whole),
        cmocka_unit_test(bundles_in_a_row_are_found_by_size_and_not_by_search),
        cmocka_unit_test(an_image_without_a_size_is_read_to_its_end_only),
        cmocka_unit_test(a_cut_at_any_point_is_refused),
        cmocka_unit_test(no_flipped_bit_in_a_compressed_bundle_gives_other_bytes),
        cmocka_unit_test(a_failure_of_the_sink_is_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
