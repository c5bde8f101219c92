#include "runarea/shapes.h"

#include "base/bom.h"
#include "base/text.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct csv_parser CsvParser;

static void CsvParser_cleanup(CsvParser *parser)
{
    csv_free(parser);
}

typedef enum { COUNT, TRANS_A, TRANS_B, SOLUTION, COLUMNS } Column;

static const char *const column_names[COLUMNS] = {"count", "transA", "transB", "top_solution_idx"};

/* One row, of which only what we need is kept. */
typedef struct {
    size_t cells;
    size_t filled; /* the cells up to the last that is not empty */
    bool comment;
    const char *values[COLUMNS];
    size_t named_at[COLUMNS]; /* which cell spells each column's name, from 1; 0 if none does */
    const char *named_twice;
} Row;

typedef struct {
    Arena *arena;
    const char *name;
    unsigned line;
    Arena *row_arena;
    Row row;
    Row header; /* the row that names the most columns so far */
    unsigned header_line;
    GemmShapes shapes;
    bool failed;
    Error *error;
} Table;

static size_t columns_named(const Row *row)
{
    size_t count = 0;
    for (Column column = 0; column < COLUMNS; column++)
        count += row->named_at[column] > 0;
    return count;
}

static bool has_header(const Table *table)
{
    return columns_named(&table->header) == COLUMNS;
}

/* "Top Solution Idx" spells top_solution_idx. */
static bool spells(const char *cell, const char *name)
{
    for (;; cell++, name++) {
        cell += strspn(cell, " _-");
        name += strspn(name, "_");
        if (tolower((unsigned char)*cell) != tolower((unsigned char)*name))
            return false;
        if (!*cell)
            return true;
    }
}

/* Spreadsheets and web pages leave no-break spaces where people see plain ones. */
static const char *trim_cell(Arena *arena, const void *data, size_t size)
{
    char *const cell = arena_copy(arena, data, size);
    for (char *at = strstr(cell, "\u00a0"); at; at = strstr(at, "\u00a0"))
        at[0] = at[1] = ' ';
    return string_trim(arena, cell);
}

/* What a spreadsheet writes for a formula that failed starts with # too, and is data. */
static bool is_comment(Bytes text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#NAME?", "#NULL!",
                                         "#NUM!", "#REF!",   "#VALUE!"};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (bytes_start_with(text, errors[i]))
            return false;
    return bytes_start_with(text, "#");
}

static void on_cell(void *data, size_t size, void *context)
{
    Table *const table = context;
    Row *const row = &table->row;
    row->cells++;
    if (size == 0)
        return;

    AUTO(Arena) scratch = {0};
    const char *const cell = trim_cell(&scratch, data, size);
    if (row->filled == 0 && is_comment(bytes_of_string(cell)))
        row->comment = true;
    if (*cell)
        row->filled = row->cells;
    for (Column column = 0; column < COLUMNS; column++) {
        if (has_header(table) && table->header.named_at[column] == row->cells)
            row->values[column] = arena_string(table->row_arena, cell);
        if (!spells(cell, column_names[column]))
            continue;
        if (row->named_at[column] > 0)
            row->named_twice = column_names[column];
        row->named_at[column] = row->cells;
    }
}

static bool fail_cell(const Table *table, Column column, const char *wanted)
{
    const char *const value = table->row.values[column];
    return FAIL(table->error, STATUS_INVALID, "%s:%u: %s must be %s, not \"%.100s\"", table->name,
                table->line, column_names[column], wanted, value ? value : "");
}

/* A spreadsheet may write 406 as 406.00 or 406,0. With three zeros it could as well be 406000. */
static bool read_number(const Table *table, Column column, uint64_t *number)
{
    const char *const value = table->row.values[column];
    char *const digits = arena_string(table->row_arena, value ? value : "");
    char *const point = strpbrk(digits, ".,");
    if (point && strspn(point + 1, "0") == strlen(point + 1) && strlen(point + 1) != 3)
        *point = '\0';
    return string_to_u64(digits, number) ||
           fail_cell(table, column, "a whole number in plain digits, with no thousands separator");
}

static bool read_letter(const Table *table, Column column, char *letter)
{
    const char *const value = table->row.values[column];
    if (!value || strlen(value) != 1 || !strchr("NTnt", *value))
        return fail_cell(table, column, "N or T");
    *letter = (char)toupper((unsigned char)*value);
    return true;
}

static bool take_shape(Table *table)
{
    if (table->row.filled > table->header.cells)
        return FAIL(table->error, STATUS_INVALID,
                    "%s:%u: this row has %zu cells and the header %zu; put a cell that holds the "
                    "separator in quotes",
                    table->name, table->line, table->row.filled, table->header.cells);

    GemmShape shape = {.line = table->line};
    if (!read_number(table, COUNT, &shape.count) ||
        !read_letter(table, TRANS_A, &shape.transpose[0]) ||
        !read_letter(table, TRANS_B, &shape.transpose[1]) ||
        !read_number(table, SOLUTION, &shape.solution))
        return false;
    LIST_ADD(table->arena, &table->shapes, shape);
    return true;
}

static bool take_row(Table *table)
{
    const Row *const row = &table->row;
    if (row->comment || row->filled == 0)
        return true;
    if (has_header(table) && columns_named(row) < COLUMNS)
        return take_shape(table);

    /* A title, the header, or the header of another table that was pasted below. */
    if (columns_named(row) >= columns_named(&table->header)) {
        table->header = *row;
        table->header_line = table->line;
    }
    return !has_header(table) || !row->named_twice ||
           FAIL(table->error, STATUS_INVALID, "%s:%u: two columns are named %s; keep one",
                table->name, table->line, row->named_twice);
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Table *const table = context;
    table->failed = table->failed || !take_row(table);
    table->row = (Row){0};
    Arena_cleanup(table->row_arena);
}

/* libcsv would trim tabs, which may be the separator. */
static int is_space(unsigned char character)
{
    return character == ' ';
}

/* The next line with its end, which is LF, CRLF or CR. */
static Bytes next_line(Cursor *cursor)
{
    Cursor ahead = *cursor;
    uint8_t byte = 0;
    while (ahead.offset < ahead.bytes.size && byte != '\n' && byte != '\r')
        byte = cursor_u8(&ahead);
    const uint64_t length = ahead.offset - cursor->offset;
    return cursor_bytes(cursor, length + (byte == '\r' && cursor_u8(&ahead) == '\n'));
}

/* Line by line, so that errors have their number and a quote in a comment opens nothing. Titles
 * may hold stray quotes, but one among the data would swallow rows, so there it is an error. */
static bool read_table(Table *table, Bytes text, unsigned char separator)
{
    enum { GROWTH = 1024 * 1024 };
    AUTO(CsvParser) parser = {0};
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, GROWTH);

    bool well_quoted = true;
    unsigned row_line = 1;
    for (Cursor cursor = {text}; well_quoted && !table->failed && cursor.offset < text.size;) {
        const Bytes line = next_line(&cursor);
        const bool between_rows = !parser.quoted;
        table->line++;
        row_line = between_rows ? table->line : row_line;
        if (!between_rows || !is_comment(line))
            well_quoted =
                csv_parse(&parser, line.data, line.size, on_cell, on_row, table) == line.size;
        if (has_header(table))
            csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    }
    if (!table->failed && (!well_quoted || csv_fini(&parser, on_cell, on_row, table) != 0))
        return FAIL(
            table->error, STATUS_INVALID,
            "%s:%u: a quote is not closed, or stands in a cell that is not itself in quotes",
            table->name, row_line);
    return !table->failed;
}

static bool fail_no_header(const Table *nearest, Error *error)
{
    AUTO(Arena) scratch = {0};
    Strings missing = {0};
    for (Column column = 0; column < COLUMNS; column++) {
        if (nearest->header.named_at[column] == 0)
            LIST_ADD(&scratch, &missing, column_names[column]);
    }
    const char *const names = strings_join(&scratch, missing, ", ");
    if (missing.count == COLUMNS)
        return FAIL(error, STATUS_INVALID,
                    "%s has no header row that names the columns %s; save it as CSV, with commas, "
                    "semicolons or tabs",
                    nearest->name, names);
    return FAIL(error, STATUS_INVALID, "%s:%u: the header has no column named %s", nearest->name,
                nearest->header_line, names);
}

static int compare_shapes(const void *left, const void *right)
{
    const GemmShape *const a = left;
    const GemmShape *const b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

bool shapes_parse(Arena *arena, Bytes text, const char *name, GemmShapes *rows, Error *error)
{
    if (text.size > 0 && memchr(text.data, '\0', text.size))
        return FAIL(error, STATUS_INVALID,
                    "%s is not UTF-8 text: it may be UTF-16 or a workbook; save it as CSV UTF-8",
                    name);
    text = bytes_without_bom(text);

    /* The separator is the one under which some row names all the columns. */
    AUTO(Arena) row_arena = {0};
    Table nearest = {.name = name};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        Table table = {.arena = arena, .name = name, .row_arena = &row_arena, .error = error};
        const bool read = read_table(&table, text, (unsigned char)*separator);
        if (columns_named(&table.header) > columns_named(&nearest.header))
            nearest = table;
        if (!has_header(&table))
            continue;
        if (!read)
            return false;
        if (table.shapes.count == 0)
            return FAIL(error, STATUS_INVALID, "%s has no rows below its header", name);
        *rows = table.shapes;
        qsort(rows->items, rows->count, sizeof *rows->items, compare_shapes);
        return true;
    }
    return fail_no_header(&nearest, error);
}
