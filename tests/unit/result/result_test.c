#include "support/unit.h"

#include "result/json.h"
#include "result/junit.h"
#include "result/markdown.h"

static const Fixture fixture = {.name = "kernel", .path = "out/kernel.hsaco"};
static const Check check = {.name = "adds", .kind = CHECK_LAUNCH};

static void add_fixture(Result *result, OutputStatus status)
{
    FixtureResult built = {.fixture = &fixture, .status = status};
    result_add_build(result, &(Build){.results = {&built, 1}});
}

static void add_check(Result *result, CheckStatus status, Reason reason)
{
    CheckResult checked = {&check, status, reason, "b\xff[3] differs", DEVICE_CPU, "gfx90a"};
    result_add_checks(result, (CheckResults){&checked, 1});
}

static void every_form_gives_a_check_the_same_verdict(void **state)
{
    (void)state;
    static const struct {
        CheckStatus status;
        Status exit;
        const char *junit;
        const char *markdown;
    } cases[] = {
        {CHECK_PASSED, STATUS_OK, "failures=\"0\" errors=\"0\" skipped=\"0\"", "run: OK"},
        {CHECK_FAILED, STATUS_NO, "failures=\"1\" errors=\"0\" skipped=\"0\"", "run: FAILED"},
        {CHECK_NOT_RUN, STATUS_UNABLE, "failures=\"0\" errors=\"1\" skipped=\"0\"",
         "run: INCOMPLETE"},
        {CHECK_RECORDED, STATUS_OK, "failures=\"0\" errors=\"0\" skipped=\"1\"",
         "1 check recorded"},
        {CHECK_SKIPPED, STATUS_OK, "failures=\"0\" errors=\"0\" skipped=\"1\"", "run: OK"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO(Arena) arena = {0};
        AUTO(Result) result = result_new(&arena);
        add_check(&result, cases[i].status, REASON_HOST);
        assert_int_equal(result_status(&result), cases[i].exit);
        assert_int_equal(json_is_true(json_object_get(result_json(&result), "ok")),
                         cases[i].exit == STATUS_OK);
        assert_contains(result_junit(&arena, &result, "run"), cases[i].junit);
        assert_contains(result_markdown(&arena, &result, "run"), cases[i].markdown);
    }
}

static void a_failed_build_exits_as_its_error_says(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    AUTO(Result) result = result_new(&arena);
    add_fixture(&result, OUTPUT_FAILED);
    result_fail(&result, &(Error){STATUS_UNABLE, "no hipcc"});
    assert_int_equal(result_status(&result), STATUS_UNABLE);
}

static void json_has_its_members_in_the_order_in_which_they_arose(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    AUTO(Result) result = result_new(&arena);
    result_add_build(&result, &(Build){0});
    json_set_text(result.details, "lock", "x.lock");
    result_fail(&result, &(Error){STATUS_NO, "first"});
    result_fail(&result, &(Error){STATUS_NO, "second"});
    assert_string_equal(json_format(&arena, result_json(&result), JSON_COMPACT),
                        "{\"schema\":1,\"ok\":false,\"fixtures\":[],\"lock\":\"x.lock\","
                        "\"error\":{\"message\":\"first\"}}");
}

static void a_result_that_is_read_back_renders_alike(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    AUTO(Result) result = result_new(&arena);
    add_fixture(&result, OUTPUT_BUILT);
    add_fixture(&result, OUTPUT_DIFFERS);
    add_check(&result, CHECK_FAILED, REASON_OUTPUT);
    assert_int_equal(result.fixtures.count, 1);

    Result read = {0};
    assert_ok(result_from_json(&arena, result_json(&result), &read, &error));
    assert_string_equal(result_junit(&arena, &read, "run"), result_junit(&arena, &result, "run"));
    assert_string_equal(result_markdown(&arena, &read, "run"),
                        result_markdown(&arena, &result, "run"));
}

static void findings_reach_every_form_as_text_and_are_read_back(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    AUTO(Result) result = result_new(&arena);
    CheckResult checked = {&check, CHECK_FAILED, REASON_HAZARD, .sanitized = true,
                           .findings.omitted = 2};
    const Finding race = {
        FINDING_RACE,
        "sum<int>(int*)",
        "two | waves\xff",
        192,
        {{"ds_write_b32 at sum+0x54", "sum.hip:14"}, {"ds_read_b32 at sum+0x68"}}};
    for (size_t i = 0; i < 9; i++)
        LIST_ADD(&arena, &checked.findings.listed, race);
    result_add_checks(&result, (CheckResults){&checked, 1});

    json_t *const json = result_json(&result);
    assert_contains(
        json_format(&arena, json, JSON_COMPACT),
        "{\"kind\":\"race\",\"kernel\":\"sum<int>(int*)\",\"message\":\"two | waves\\\\xff\","
        "\"count\":192,\"sites\":[{\"instruction\":\"ds_write_b32 at sum+0x54\",\"source\":"
        "\"sum.hip:14\"},{\"instruction\":\"ds_read_b32 at sum+0x68\"}]}],\"findings_omitted\":2");
    const char *const junit = result_junit(&arena, &result, "run");
    assert_contains(junit, "race in sum&#60;int&#62;(int*), 192 times: two | waves");
    assert_contains(junit, "sum.hip:14: ds_write_b32 at sum+0x54\n");
    assert_contains(junit, "and 2 more findings");
    assert_contains(result_markdown(&arena, &result, "run"), "two \\| waves");
    assert_contains(result_markdown(&arena, &result, "run"), "and 3 more findings");

    Result read = {0};
    assert_ok(result_from_json(&arena, json, &read, &error));
    assert_string_equal(result_junit(&arena, &read, "run"), junit);
}

static void an_unknown_status_is_shown_and_is_no_pass(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    AUTO(Json) json =
        json_pack("{sb s[{ss ss}]}", "ok", true, "checks", "name", "a", "status", "flaky");
    Result read = {0};
    assert_ok(result_from_json(&arena, json, &read, &error));
    assert_contains(result_junit(&arena, &read, "run"), "<error message=\"flaky\">");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_a_check_the_same_verdict),
        cmocka_unit_test(a_failed_build_exits_as_its_error_says),
        cmocka_unit_test(json_has_its_members_in_the_order_in_which_they_arose),
        cmocka_unit_test(a_result_that_is_read_back_renders_alike),
        cmocka_unit_test(findings_reach_every_form_as_text_and_are_read_back),
        cmocka_unit_test(an_unknown_status_is_shown_and_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
