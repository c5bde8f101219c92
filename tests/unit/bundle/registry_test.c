#include "support/unit.h"

#include "base/draft.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/reference.h"
#include "base/text.h"
#include "bundle/base64.h"
#include "bundle/registry/artifact.h"
#include "bundle/registry/challenge.h"
#include "bundle/registry/credentials.h"

#include <stdlib.h>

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
        {"ubuntu", {"docker.io", "library/ubuntu", "latest"}},
        {"ubuntu:24.04", {"docker.io", "library/ubuntu", "24.04"}},
        {"docker.io/ubuntu@sha256:" DIGITS,
         {"docker.io", "library/ubuntu", NULL, "sha256:" DIGITS}},
        {"rocm/dev-ubuntu-24.04:7.0", {"docker.io", "rocm/dev-ubuntu-24.04", "7.0"}},
        {"index.docker.io/rocm/pytorch", {"docker.io", "rocm/pytorch", "latest"}},
        {"Builder/a", {"builder", "a", "latest"}},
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
        {"", "lower-case"},
        {"team/Gemm", "lower-case"},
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

static void only_docker_hub_is_served_by_another_host(void **state)
{
    assert_string_equal(registry_api_host("docker.io"), "registry-1.docker.io");
    assert_string_equal(registry_api_host("docker.io.example.com"), "docker.io.example.com");
}

/* Looks a host up in a config.json, with a helper "echo" whose token is the server that it is asked
 * about. */
static const char *token_under(Arena *arena, const char *config, const char *host)
{
    static const char helper[] =
        "#!/bin/sh\nread -r server\n"
        "printf '{\"Username\": \"<token>\", \"Secret\": \"%s\"}' \"$server\"\n";
    AUTO(Scratch) folder = {0};
    Credentials found;
    assert_ok(scratch_open(&folder, NULL, &error));
    assert_ok(file_write(path_join(arena, folder.path, "config.json"), bytes_of_string(config),
                         MODE_FILE, &error));
    assert_ok(file_write(path_join(arena, folder.path, "docker-credential-echo"),
                         bytes_of_string(helper), MODE_PROGRAM, &error));
    clearenv();
    setenv("DOCKER_CONFIG", folder.path, 1);
    setenv("PATH", folder.path, 1);
    assert_ok(credentials_find(arena, host, &found, &error));
    return found.refresh_token ? found.refresh_token : "none";
}

static void logins_are_found_where_docker_keeps_them(void **state)
{
#define HUB "https://index.docker.io/v1/"
#define ENTRY(server) "\"auths\": {\"" server "\": {\"identitytoken\": \"entry\"}}"
    static const char *const cases[][3] = {
        {"{" ENTRY(HUB) "}", "docker.io", "entry"},
        {"{" ENTRY(HUB) "}", "registry-1.docker.io", "entry"},
        {"{" ENTRY("docker.io") "}", "docker.io", "entry"},
        {"{" ENTRY(HUB) "}", "example.com", "none"},
        {"{\"credHelpers\": {\"" HUB "\": \"echo\"}}", "docker.io", HUB},
        {"{\"credsStore\": \"echo\"}", "docker.io", HUB},
        {"{\"credsStore\": \"echo\"}", "example.com:5000", "example.com:5000"},
        {"{\"credsStore\": \"echo\", " ENTRY("example.com") "}", "example.com", "example.com"},
        {"{\"credsStore\": \"absent\", " ENTRY("example.com") "}", "example.com", "entry"},
    };
    AUTO(Arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(token_under(&arena, cases[i][0], cases[i][1]), cases[i][2]);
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
        cmocka_unit_test(only_docker_hub_is_served_by_another_host),
        cmocka_unit_test(logins_are_found_where_docker_keeps_them),
        cmocka_unit_test(bearer_is_chosen_with_its_own_parameters),
        cmocka_unit_test(our_layer_is_found_among_others),
        cmocka_unit_test(base64_has_one_spelling_in_each_alphabet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
