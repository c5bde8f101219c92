#include "cli/results/results.h"

#include "base/grid.h"
#include "base/quote.h"
#include "base/text.h"

enum { STATUS_COLUMN = 1, SHORT_DIGEST = 12 };

static Strings fixture_cells(Arena *arena, const json_t *row)
{
    const json_t *const size = json_object_get(row, "size");
    Strings cells = {0};
    STRINGS_ADD(arena, &cells, row_text(row, "name"), row_text(row, "status"),
                json_is_integer(size) ? size_text(arena, (uint64_t)json_integer_value(size)) : "",
                arena_printf(arena, "%.*s", SHORT_DIGEST, row_text(row, "sha256")),
                row_text(row, "path"));
    return cells;
}

static Strings check_cells(Arena *arena, const json_t *row)
{
    Strings cells = {0};
    STRINGS_ADD(arena, &cells, row_text(row, "name"), row_verdict(arena, row),
                row_evidence(arena, row));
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
                        Strings (*cells_of)(Arena *, const json_t *), const char *error)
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
        print_line(grid.items[i + 1], widths, COLOR_PLAIN, row_color(rows.items[i]));
        const Strings details = row_details(arena, rows.items[i], error);
        for (size_t j = 0; j < details.count; j++)
            printf("    %s\n", quote_terminal(arena, details.items[j]));
    }
    putchar('\n');
}

static void print_bundle(Arena *arena, const json_t *bundle)
{
    const Strings signers = json_get_texts(arena, bundle, "signers");
    if (signers.count == 0)
        return;
    printf("bundle  %s\n", quote_line(arena, row_text(bundle, "name")));
    printf("id      %s\n", quote_line(arena, row_text(bundle, "id")));
    for (size_t i = 0; i < signers.count; i++)
        printf("signer  %s\n", quote_line(arena, signers.items[i]));
    if (json_get_text(bundle, "source"))
        printf("source  %s (the signer's word)\n", quote_line(arena, row_text(bundle, "source")));
    if (json_get_text(bundle, "image"))
        printf("image   %s\n", quote_line(arena, row_text(bundle, "image")));
    putchar('\n');
}

void result_print(const json_t *result, Status status)
{
    AUTO(Arena) arena = {0};
    const char *const error = result_error(result);
    print_bundle(&arena, json_object_get(result, "bundle"));
    print_table(&arena, "FIXTURE STATUS SIZE SHA-256 PATH", result_rows(&arena, result, "fixtures"),
                fixture_cells, error);
    print_table(&arena, "CHECK STATUS DEVICE", result_rows(&arena, result, "checks"), check_cells,
                error);

    const char *const conclusion = result_conclusion(&arena, result);
    if (!conclusion || error)
        return;
    const Color color = status == STATUS_OK       ? COLOR_GOOD
                        : status == STATUS_UNABLE ? COLOR_DOUBTFUL
                                                  : COLOR_BAD;
    print_colored(stdout, color, status_word(status));
    printf(": %s\n", quote_line(&arena, conclusion));
}
