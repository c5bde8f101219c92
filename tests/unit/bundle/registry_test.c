#include "support/unit.h"

#include "base/text.h"
#include "bundle/base64.h"
#include "bundle/registry/artifact.h"
#include "bundle/registry/challenge.h"
#include "bundle/registry/reference.h"

#define DIGITS "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static void references_are_split_into_their_parts(void **state)
{
    static const struct {
        const char *text;
        RegistryReference parts;
    } cases[] = {
        {"localhost/a", {"localhost", "a", "latest"}},
        {"Registry.Example.com:5000/team/a__b-c:V1.0",
         {"registry.example.com:5000", "team/a__b-c", "V1.0"}},
        {"[::1]:5000/a@sha256:" DIGITS, {"[::1]:5000", "a", NULL, "sha256:" DIGITS}},
        {"docker://example.com/a:v1@SHA256:" DIGITS, {"example.com", "a", "v1", "sha256:" DIGITS}},
    };
    AUTO(Arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        RegistryReference found;
        assert_ok(registry_reference_parse(&arena, cases[i].text, &found, &error));
        assert_string_equal(found.host, cases[i].parts.host);
        assert_string_equal(found.repository, cases[i].parts.repository);
        assert_true(string_equal(found.tag, cases[i].parts.tag));
        assert_true(string_equal(found.digest, cases[i].parts.digest));
    }
}

static void a_faulty_reference_gets_its_cause(void **state)
{
    static const char *const cases[][2] = {
        {"gemm:v1", "must name the registry"},
        {"team/gemm", "must name the registry"},
        {"https://example.com/a", "--plain-http"},
        {"user:secret@example.com/a", "holds no password"},
        {"example.com:port/a", "HOST:PORT"},
        {"example.com/Team", "lower-case"},
        {"example.com/a/../b", "lower-case"},
        {"example.com/a?b", "lower-case"},
        {"example.com/a:", "a tag"},
        {"example.com/a:v1\nHost: b", "a tag"},
        {"example.com/a@sha256:0123", "a digest"},
    };
    AUTO(Arena) arena = {0};
    RegistryReference found;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(registry_reference_parse(&arena, cases[i][0], &found, &error), STATUS_INVALID,
                     cases[i][1]);
}

static void bearer_is_chosen_with_its_own_parameters(void **state)
{
    AUTO(Arena) arena = {0};
    Strings headers = {0};
    STRINGS_ADD(&arena, &headers, "Basic realm=\"first\"");
    assert_int_equal(challenge_choose(&arena, headers).kind, CHALLENGE_BASIC);

    STRINGS_ADD(&arena, &headers,
                "bearer Realm = \"https://example.com/t?a=1\" , service=plain,"
                "scope=\"repository:\\\"a\\\":pull,push\", Other realm=\"last\"");
    const Challenge challenge = challenge_choose(&arena, headers);
    assert_int_equal(challenge.kind, CHALLENGE_BEARER);
    assert_string_equal(challenge.realm, "https://example.com/t?a=1");
    assert_string_equal(challenge.service, "plain");
    assert_string_equal(challenge.scope, "repository:\"a\":pull,push");
}

static void our_layer_is_found_among_others(void **state)
{
    static const char manifest[] =
        "{\"layers\": [{\"mediaType\": \"text/html\"}, {\"size\": 7, \"digest\": \"sha256:" DIGITS
        "\", \"mediaType\": \"application/vnd.fixture.bundle.v1.tar+zstd\"}]}";
    Content layer;
    assert_ok(artifact_find_layer(bytes_of_string(manifest), &layer, &error));
    assert_int_equal(layer.size, 7);
    assert_string_equal(digest_text(layer.digest).hex, DIGITS);
}

static void base64_has_one_spelling_in_each_alphabet(void **state)
{
    static const char *const others[] = {"", "Zh==", "Zg", " Zg=", "Zg==Zg==", "====", "Z-8/"};
    AUTO(Arena) arena = {0};
    Bytes bytes;
    assert_string_equal(base64_encode(&arena, bytes_of_string("fooba")), "Zm9vYmE=");
    assert_true(base64_decode(&arena, "Zg==", &bytes));
    assert_true(bytes_equal(bytes, bytes_of_string("f")));
    assert_true(base64_decode(&arena, "fn5-Pz8_", &bytes));
    assert_true(bytes_equal(bytes, bytes_of_string("~~~???")));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(base64_decode(&arena, others[i], &bytes));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_are_split_into_their_parts),
        cmocka_unit_test(a_faulty_reference_gets_its_cause),
        cmocka_unit_test(bearer_is_chosen_with_its_own_parameters),
        cmocka_unit_test(our_layer_is_found_among_others),
        cmocka_unit_test(base64_has_one_spelling_in_each_alphabet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
