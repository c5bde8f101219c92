/* From hazards to the findings that are read back from the event log. */
#include "softgpu/sanitizer/finding.h"

#include "base/folder.h"
#include "base/parallel.h"
#include "base/path.h"
#include "support/unit.h"

#include <sys/wait.h>
#include <unistd.h>

enum { CODE_SIZE = 200 };

/* As llvm-mc encodes them for gfx90a. */
static const uint32_t DS_WRITE[] = {0xd81a0000, 0x00000100};
static const uint32_t DS_READ[] = {0xd86c0000, 0x01000000};

static struct {
    Arena arena;
    Scratch scratch;
    EventWriter writer;
    FindingTable *table;
    const Task *launch;
    uint32_t code[CODE_SIZE + 1][2]; /* a write, and then reads */
} bench;

static void count_event(EventTally *tally, DeviceEvent event, const char *text, int64_t change)
{
    assert_ok(event_writer_count(&bench.writer, tally, event, text, change, &error));
}

static const Task *launch_of(const char *kernel, uint32_t stream)
{
    return finding_table_task(
        bench.table,
        (Task){.stream = stream, .kernel = kernel, .grid = {40, 32, 1}, .workgroup = {16, 16, 1}});
}

static void new_table(void)
{
    finding_table_free(bench.table);
    bench.table = finding_table_new(architecture_find("gfx90a"), count_event);
    bench.launch = launch_of("_Z6reducePf", 0);
}

static int set_up(void **state)
{
    assert_ok(scratch_open(&bench.scratch, NULL, &error));
    bench.writer.path = path_join(&bench.arena, bench.scratch.path, "log");
    for (size_t i = 0; i < CODE_SIZE; i++)
        memcpy(bench.code[i], i == 0 ? DS_WRITE : DS_READ, sizeof DS_READ);
    new_table();
    return 0;
}

static int tear_down(void **state)
{
    finding_table_free(bench.table);
    EventWriter_cleanup(&bench.writer);
    Scratch_cleanup(&bench.scratch);
    Arena_cleanup(&bench.arena);
    memset(&bench, 0, sizeof bench);
    return 0;
}

static Site site(size_t instruction, uint16_t wave, uint8_t lane)
{
    return (Site){.task = bench.launch,
                  .deed = instruction == 0 ? "writes it" : "reads it",
                  .pc = address_of(bench.code[instruction]),
                  .wave = wave,
                  .wave_size = 64,
                  .lane = lane};
}

static void report(FindingKind kind, Site first, Site second)
{
    finding_table_report(bench.table,
                         &(Hazard){kind, {first, second}, {LOCATION_LDS, 16}, NULL, 3});
}

static Findings logged(void)
{
    EventLog events;
    assert_ok(event_log_read(&bench.arena, bench.writer.path, &events, &error));
    return events.findings;
}

static Findings settled(void)
{
    finding_table_flush(bench.table);
    return logged();
}

static void a_pair_of_instructions_is_one_finding_with_the_least_example(void **state)
{
    report(FINDING_RACE, site(1, 3, 0), site(0, 2, 0));
    report(FINDING_RACE, site(1, 0, 17), site(0, 1, 2));
    report(FINDING_RACE, site(0, 1, 5), site(1, 0, 0));
    Findings findings = settled();
    assert_int_equal(findings.listed.count, 1);
    const Finding *finding = findings.listed.items;
    assert_int_equal(finding->count, 9);
    assert_string_equal(finding->kernel, "reduce(float*)");
    assert_string_equal(finding->message,
                        "LDS offset 0x10: work-item (2, 4, 0) of workgroup (0, 0, 0) writes it, "
                        "and work-item (1, 1, 0) of workgroup (0, 0, 0) reads it");
    assert_contains(finding->sites[0].instruction, "ds_write_b32 at ");
    assert_contains(finding->sites[1].instruction, "ds_read_b32 at ");
    assert_null(finding->sites[0].source);
}

static void a_short_workgroup_numbers_its_work_items_by_its_own_width(void **state)
{
    Site edge = site(1, 1, 3);
    edge.workgroup = 5;
    report(FINDING_RACE, site(0, 0, WHOLE_WAVE), edge);
    const char *message = settled().listed.items[0].message;
    assert_contains(message, "wave 0 of workgroup (0, 0, 0) writes it");
    assert_contains(message, "work-item (3, 8, 0) of workgroup (2, 1, 0) reads it");
}

static void tasks_are_named_with_their_streams_and_a_buffer_by_its_name(void **state)
{
    static const HostCall call = {"hipMemcpyAsync"};
    Site copy = {finding_table_task(bench.table, (Task){&call, 2}), "reads it"};
    Location location = {LOCATION_MEMORY, 12, {.size = 64, .name = "two\nlines"}};
    finding_table_report(bench.table,
                         &(Hazard){FINDING_RACE, {copy, site(0, 0, 3)}, location, "why", 1});
    const Finding *finding = settled().listed.items;
    assert_string_equal(finding->message,
                        "offset 12 of buffer two lines: work-item (3, 0, 0) of workgroup (0, 0, 0) "
                        "in the null stream writes it, and hipMemcpyAsync in stream 2 reads it; "
                        "why");
    assert_string_equal(finding->sites[1].instruction, "hipMemcpyAsync");
}

static void a_finding_is_in_the_log_before_any_flush(void **state)
{
    report(FINDING_WAIT, site(1, 0, WHOLE_WAVE), site(0, 0, WHOLE_WAVE));
    Findings findings = logged();
    assert_int_equal(findings.listed.count, 1);
    assert_int_equal(findings.listed.items[0].kind, FINDING_WAIT);
    assert_contains(findings.listed.items[0].message, "(0, 0, 0) reads it, and writes it");
}

static void later_launches_add_to_the_count_and_keep_the_example(void **state)
{
    report(FINDING_RACE, site(0, 2, 0), site(1, 3, 0));
    const char *message = settled().listed.items[0].message;
    report(FINDING_RACE, site(0, 0, 0), site(1, 1, 0));
    Findings findings = settled();
    assert_int_equal(findings.listed.count, 1);
    assert_int_equal(findings.listed.items[0].count, 6);
    assert_string_equal(findings.listed.items[0].message, message);
}

static void report_shuffled(void *stride, size_t index)
{
    size_t number = index * *(size_t *)stride % 1000;
    report(FINDING_RACE, site(0, number % 4, 0), site(1 + number % 125, 0, 1));
}

static void neither_order_nor_threads_change_what_is_listed(void **state)
{
    Findings runs[2];
    for (size_t i = 0, stride = 1; i < 2; i++, stride = 997) {
        unlink(bench.writer.path);
        EventWriter_cleanup(&bench.writer);
        new_table();
        parallel_for(1000, i == 0 ? 1 : 4, report_shuffled, &stride);
        runs[i] = settled();
    }
    assert_int_equal(runs[0].listed.count + runs[0].omitted, 125);
    assert_int_equal(runs[1].omitted, runs[0].omitted);
    assert_int_equal(runs[1].listed.count, runs[0].listed.count);
    for (size_t i = 0; i < runs[0].listed.count; i++) {
        assert_string_equal(finding_text(&bench.arena, &runs[1].listed.items[i]),
                            finding_text(&bench.arena, &runs[0].listed.items[i]));
        assert_int_equal(runs[1].listed.items[i].count, 8 * 3);
    }
}

static void the_limit_counts_the_rest_and_hides_no_kind(void **state)
{
    for (size_t i = 1; i < CODE_SIZE; i++) {
        report(FINDING_RACE, site(0, 0, 0), site(i, 1, 0));
        finding_table_flush(bench.table);
    }
    report(FINDING_WAIT, site(1, 0, 0), site(2, 0, 0));
    Findings findings = settled();
    assert_int_equal(findings.listed.count, FINDING_LIMIT + 1);
    assert_int_equal(findings.listed.items[FINDING_LIMIT].kind, FINDING_WAIT);
    assert_int_equal(findings.omitted, CODE_SIZE - 1 - FINDING_LIMIT);
}

static void a_read_in_a_race_is_not_also_uninitialized(void **state)
{
    for (size_t read = 1; read <= 3; read++)
        report(FINDING_UNINITIALIZED, site(read, 0, 0), site(9, 0, 0));
    report(FINDING_RACE, site(0, 1, 0), site(1, 0, 0));
    finding_table_flush(bench.table);
    report(FINDING_RACE, site(0, 1, 0), site(2, 0, 0));
    Findings findings = settled();
    assert_int_equal(findings.listed.count, 3);
    assert_int_equal(findings.omitted, 0);
    assert_int_equal(findings.listed.items[1].kind, FINDING_UNINITIALIZED);
    assert_int_equal(finding_table_list(bench.table, &bench.arena).listed.count, 3);
}

static void what_two_processes_find_is_one_finding(void **state)
{
    report(FINDING_RACE, site(0, 0, 0), site(1, 1, 0));
    finding_table_flush(bench.table);
    pid_t child = fork();
    if (child == 0) {
        EventWriter_cleanup(&bench.writer);
        report(FINDING_RACE, site(0, 0, 0), site(1, 1, 0));
        finding_table_flush(bench.table);
        _exit(0);
    }
    waitpid(child, NULL, 0);
    Findings findings = logged();
    assert_int_equal(findings.listed.count, 1);
    assert_int_equal(findings.listed.items[0].count, 6);
}

static void a_finding_that_no_device_wrote_is_damage(void **state)
{
    static const char *const TEXTS[] = {"race", "leak\na\nb\n\n\n\nm\n", "race\na\n\n\n\n\nm\n"};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        unlink(bench.writer.path);
        EventWriter_cleanup(&bench.writer);
        count_event(&(EventTally){0}, EVENT_FINDING, TEXTS[i], 1);
        EventLog events;
        assert_fails(event_log_read(&bench.arena, bench.writer.path, &events, &error),
                     STATUS_INVALID, "damaged");
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_pair_of_instructions_is_one_finding_with_the_least_example),
        TEST(a_short_workgroup_numbers_its_work_items_by_its_own_width),
        TEST(tasks_are_named_with_their_streams_and_a_buffer_by_its_name),
        TEST(a_finding_is_in_the_log_before_any_flush),
        TEST(later_launches_add_to_the_count_and_keep_the_example),
        TEST(neither_order_nor_threads_change_what_is_listed),
        TEST(the_limit_counts_the_rest_and_hides_no_kind),
        TEST(a_read_in_a_race_is_not_also_uninitialized),
        TEST(what_two_processes_find_is_one_finding),
        TEST(a_finding_that_no_device_wrote_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
