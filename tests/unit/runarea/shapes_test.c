#include "base/text.h"
#include "runarea/shapes.h"
#include "support/unit.h"

#include <inttypes.h>

#define HEADER "count,transA,transB,top_solution_idx\n"

static void assert_reads_as(const char *csv, const char *wanted)
{
    AUTO(Arena) arena = {0};
    GemmShapes rows = {0};
    assert_ok(shapes_parse(&arena, bytes_of_string(csv), csv, &rows, &error));
    Text got = text_new(&arena);
    for (size_t i = 0; i < rows.count; i++)
        text_printf(&got, "%s%" PRIu64 " ", rows.items[i].transpose, rows.items[i].solution);
    assert_string_equal(got.data, wanted);
}

static void rows_come_by_count_and_ties_keep_their_order(void **state)
{
    assert_reads_as(HEADER "9,N,N,1\n100,N,T,2\n9,T,T,3\n20,T,N,4\n", "NT2 TN4 NN1 TT3 ");
}

static void every_way_of_saving_gives_the_same_rows(void **state)
{
    static const char *const forms[] = {
        "# a comment, with \"a quote\n" HEADER "5,N,T,7\n# more\n9,T,N,8",
        "\xef\xbb\xbf" HEADER "5,N,T,7\n9,T,N,8\n",
        "count,transA,transB,top_solution_idx\r\n5,N,T,7\r\n9,T,N,8\r\n",
        "count,transA,transB,top_solution_idx\r5,N,T,7\r9,T,N,8\r",
        "sep=;\ncount;transA;transB;top_solution_idx;beta\n5;N;T;7;0,5\n9;T;N;8;1,0\n",
        "note\tcount\ttransA\ttransB\ttop_solution_idx\n\t5\tN\tT\t7\n\t9\tT\tN\t8\n",
        "\"# quoted\",,,\n\"count\",\"transA\",\"transB\",\"top_solution_idx\"\n"
        "\"5\",\"N\",\"T\",\"7\"\n\"9\",\"T\",\"N\",\"8\"\n",
        "Top Solution Idx, TRANSB, Trans A, Count\n7, t, n, 5\n8, n, t, 9\n",
        "GEMM shapes, 12\" rack\n\ncount\n,,,\n" HEADER ",,,\n5,N,T,7,,\n\n  \n9,T,N,8\n,,,\n",
        "note," HEADER "\"two\n# lines\",5,N,T,7\n,9,T,N,8\n",
        "rank," HEADER "#N/A,5,N,T,7\n#1,6,N,N,3\n\"#REF!\",9,T,N,8\n",
        HEADER "5.0,N,T,7.00\n9,T\xc2\xa0,N,8\n",
        HEADER "5,N,T,7\ntop_solution_idx,transA,transB,count\n8,T,N,9\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_reads_as(forms[i], "TN8 NT7 ");
}

static void what_is_ambiguous_or_broken_is_refused_with_its_cause(void **state)
{
    static const char *const faults[][2] = {
        {"", "s.csv has no header row"},
        {HEADER, "s.csv has no rows"},
        {"title\ncount;transA;transB\n",
         "s.csv:2: the header has no column named top_solution_idx"},
        {"Count," HEADER, "s.csv:1: two columns are named count"},
        {HEADER "1,N,T,7\r\n1.000,N,T,7\n", "s.csv:3: count must be a whole number"},
        {HEADER "\"1,406\",N,T,7\n", "no thousands separator, not \"1,406\""},
        {HEADER "1,406,N,T,7\n", "s.csv:2: this row has 5 cells and the header 4"},
        {HEADER "1,N,T,3.74829E+05\n", "top_solution_idx must be a whole number"},
        {HEADER "#DIV/0!,N,T,7\n", "s.csv:2: count must be a whole number"},
        {HEADER "1,N,T\n", "top_solution_idx must be"},
        {HEADER "1,C,T,7\n", "transA must be N or T, not \"C\""},
        {"note," HEADER "\"open,1,N,T,7\nx,2,N,T,8\n", "s.csv:2: a quote is not closed"},
    };
    AUTO(Arena) arena = {0};
    GemmShapes rows = {0};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_fails(shapes_parse(&arena, bytes_of_string(faults[i][0]), "s.csv", &rows, &error),
                     STATUS_INVALID, faults[i][1]);
    const Bytes wide = {(const uint8_t *)"\xff\xfe#\0", 4};
    assert_fails(shapes_parse(&arena, wide, "s.csv", &rows, &error), STATUS_INVALID, "UTF-16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_come_by_count_and_ties_keep_their_order),
        cmocka_unit_test(every_way_of_saving_gives_the_same_rows),
        cmocka_unit_test(what_is_ambiguous_or_broken_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
