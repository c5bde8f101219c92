#include "cli/result_table.h"

#include "base/grid.h"
#include "base/quote.h"
#include "base/text.h"
#include "cli/console.h"
#include "result/wording.h"

enum { STATUS_COLUMN = 1, SHORT_DIGEST = 12 };

static const Color colors[] = {
    [GRADE_PASS] = COLOR_GOOD,
    [GRADE_FAIL] = COLOR_BAD,
    [GRADE_INCONCLUSIVE] = COLOR_DOUBTFUL,
    [GRADE_SKIP] = COLOR_DOUBTFUL,
};

static Strings fixture_cells(Arena *arena, const Row *row)
{
    const FixtureFacts *const fixture = &row->fixture;
    Strings cells = {0};
    STRINGS_ADD(arena, &cells, row->name, row_status_word(row),
                fixture->sha256 ? size_text(arena, fixture->size) : "",
                fixture->sha256 ? arena_printf(arena, "%.*s", SHORT_DIGEST, fixture->sha256) : "",
                fixture->path);
    return cells;
}

static Strings check_cells(Arena *arena, const Row *row)
{
    Strings cells = {0};
    STRINGS_ADD(arena, &cells, row->name, row_verdict(arena, row), row_evidence(arena, row));
    return cells;
}

static void print_line(Strings cells, const size_t *widths, Color all, Color status)
{
    size_t owed = 0;
    for (size_t i = 0; i < cells.count; i++) {
        if (*cells.items[i]) {
            printf("%*s", (int)owed, "");
            print_colored(stdout, i == STATUS_COLUMN ? status : all, cells.items[i]);
            owed = 0;
        }
        owed += widths[i] - text_width(cells.items[i]) + GRID_GAP;
    }
    putchar('\n');
}

static void print_table(Arena *arena, const char *headings, Rows rows,
                        Strings (*cells_of)(Arena *, const Row *), const char *error)
{
    if (rows.count == 0)
        return;
    Grid grid = {0};
    LIST_ADD(arena, &grid, strings_split(arena, headings, " "));
    for (size_t i = 0; i < rows.count; i++) {
        const Strings cells = cells_of(arena, rows.items[i]);
        for (size_t j = 0; j < cells.count; j++)
            cells.items[j] = quote_line(arena, cells.items[j]);
        LIST_ADD(arena, &grid, cells);
    }

    const size_t *const widths = grid_widths(arena, grid);
    print_line(grid.items[0], widths, COLOR_BOLD, COLOR_BOLD);
    for (size_t i = 0; i < rows.count; i++) {
        print_line(grid.items[i + 1], widths, COLOR_PLAIN, colors[row_grade(rows.items[i])]);
        const Strings details = row_details(arena, rows.items[i], error);
        for (size_t j = 0; j < details.count; j++)
            printf("    %s\n", quote_terminal(arena, details.items[j]));
    }
    putchar('\n');
}

static void print_bundle(Arena *arena, const BundleFacts *bundle)
{
    const Strings signers = bundle->signers;
    if (signers.count == 0)
        return;
    printf("bundle  %s\n", quote_line(arena, bundle->name));
    printf("id      %s\n", quote_line(arena, bundle->id));
    for (size_t i = 0; i < signers.count; i++)
        printf("signer  %s\n", quote_line(arena, signers.items[i]));
    if (bundle->source)
        printf("source  %s (the signer's word)\n", quote_line(arena, bundle->source));
    if (bundle->image)
        printf("image   %s\n", quote_line(arena, bundle->image));
    putchar('\n');
}

void result_print(const Result *result)
{
    AUTO(Arena) arena = {0};
    const char *const error = result->error;
    if (result->bundle)
        print_bundle(&arena, result->bundle);
    print_table(&arena, "FIXTURE STATUS SIZE SHA-256 PATH", result->fixtures, fixture_cells, error);
    print_table(&arena, "CHECK STATUS DEVICE", result->checks, check_cells, error);

    const char *const conclusion = result_conclusion(&arena, result);
    if (!conclusion || error)
        return;
    const Status status = result_status(result);
    const Color color = status == STATUS_OK       ? COLOR_GOOD
                        : status == STATUS_UNABLE ? COLOR_DOUBTFUL
                                                  : COLOR_BAD;
    print_colored(stdout, color, status_word(status));
    printf(": %s\n", quote_line(&arena, conclusion));
}
