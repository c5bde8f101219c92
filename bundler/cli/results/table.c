#include "cli/results/results.h"

#include "base/grid.h"
#include "base/quote.h"
#include "base/text.h"

#include <sys/param.h>

enum { COLUMNS = 5, STATUS_COLUMN = 1, SHORT_DIGEST = 12 };

typedef struct {
    const char *cells[COLUMNS];
} Line;

static Line fixture_line(Arena *arena, const json_t *row)
{
    const json_t *const size = json_object_get(row, "size");
    return (Line){{
        row_text(row, "name"),
        row_text(row, "status"),
        json_is_integer(size) ? size_text(arena, (uint64_t)json_integer_value(size)) : "",
        arena_printf(arena, "%.*s", SHORT_DIGEST, row_text(row, "sha256")),
        row_text(row, "path"),
    }};
}

static Line check_line(Arena *arena, const json_t *row)
{
    return (Line){
        {row_text(row, "name"), row_verdict(arena, row), row_evidence(arena, row), "", ""}};
}

static void print_line(const Line *line, const size_t widths[COLUMNS], Color all, Color status)
{
    size_t gap = 0;
    for (size_t column = 0; column < COLUMNS; column++) {
        const char *const cell = line->cells[column];
        if (*cell) {
            printf("%*s", (int)gap, "");
            print_colored(stdout, column == STATUS_COLUMN ? status : all, cell);
            gap = 0;
        }
        gap += widths[column] - text_width(cell) + 2;
    }
    putchar('\n');
}

static void print_table(Arena *arena, Line heading, Rows rows,
                        Line (*line_of)(Arena *, const json_t *))
{
    if (rows.count == 0)
        return;
    Line *const lines = ARENA_NEW(arena, Line, rows.count);
    size_t widths[COLUMNS] = {0};
    for (size_t i = 0; i < rows.count; i++) {
        lines[i] = line_of(arena, rows.items[i]);
        for (size_t column = 0; column < COLUMNS; column++) {
            lines[i].cells[column] = quote_line(arena, lines[i].cells[column]);
            const size_t width =
                MAX(text_width(lines[i].cells[column]), text_width(heading.cells[column]));
            widths[column] = MAX(widths[column], width);
        }
    }

    print_line(&heading, widths, COLOR_BOLD, COLOR_BOLD);
    for (size_t i = 0; i < rows.count; i++) {
        print_line(&lines[i], widths, COLOR_PLAIN, row_color(rows.items[i]));
        const Strings details = row_details(arena, rows.items[i]);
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
    putchar('\n');
}

void result_print(const json_t *result, Status status)
{
    AUTO(Arena) arena = {0};
    print_bundle(&arena, json_object_get(result, "bundle"));
    print_table(&arena, (Line){{"FIXTURE", "STATUS", "SIZE", "SHA-256", "PATH"}},
                result_rows(&arena, result, "fixtures"), fixture_line);
    print_table(&arena, (Line){{"CHECK", "STATUS", "DEVICE", "", ""}},
                result_rows(&arena, result, "checks"), check_line);

    const char *const conclusion = result_conclusion(&arena, result);
    if (!conclusion || json_object_get(result, "error"))
        return;
    const Color color = status == STATUS_OK       ? COLOR_GOOD
                        : status == STATUS_UNABLE ? COLOR_DOUBTFUL
                                                  : COLOR_BAD;
    print_colored(stdout, color, status_word(status));
    printf(": %s\n", quote_line(&arena, conclusion));
}
