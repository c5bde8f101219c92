#include "softgpu/sanitizer/history.h"

#include "base/arena.h"

#include <stdlib.h>

/* A page's number picks an entry in each level of tables. */
enum { LEVELS = 4, BITS_PER_LEVEL = 10, TABLE_SIZE = 1 << BITS_PER_LEVEL };
enum { PAGE_BYTES = LINES_PER_PAGE * LINE_SIZE };

void Line_cleanup(Line *line)
{
    free(line->records);
    *line = (Line){0};
}

void line_grow(Line *line)
{
    line->capacity += 1 + line->capacity / 2;
    line->records = allocated(realloc(line->records, line->capacity * sizeof(Record)));
}

static void free_tree(void *tree, unsigned levels)
{
    for (size_t i = 0; tree && levels > 0 && i < TABLE_SIZE; i++)
        free_tree(((void **)tree)[i], levels - 1);
    for (size_t i = 0; tree && levels == 0 && i < LINES_PER_PAGE; i++)
        Line_cleanup((Line *)tree + i);
    free(tree);
}

void History_cleanup(History *history)
{
    free_tree(history->root, LEVELS);
    *history = (History){0};
}

static size_t index_at(uint64_t number, unsigned level)
{
    return (number >> BITS_PER_LEVEL * level) % TABLE_SIZE;
}

static void **place_of_page(History *history, uint64_t number)
{
    void **place = &history->root;
    for (unsigned level = LEVELS; level-- > 0;) {
        if (!*place)
            *place = allocated(calloc(TABLE_SIZE, sizeof(void *)));
        place = (void **)*place + index_at(number, level);
    }
    return place;
}

Line *history_page(History *history, uint64_t number)
{
    void **place = place_of_page(history, number);
    if (!*place) {
        *place = allocated(calloc(LINES_PER_PAGE, sizeof(Line)));
        history->line_count += LINES_PER_PAGE;
    }
    return *place;
}

Line *history_find_page(const History *history, uint64_t number)
{
    void *tree = history->root;
    for (unsigned level = LEVELS; tree && level-- > 0;)
        tree = ((void **)tree)[index_at(number, level)];
    return tree;
}

/* Whether any record is left. */
static bool forget_in_page(Line *lines, uint64_t page, uint64_t address, uint64_t size)
{
    uint64_t left = 0;
    for (size_t i = 0; i < LINES_PER_PAGE; i++) {
        uint64_t bytes = bytes_in_line(page + i * LINE_SIZE, address, size);
        for (uint32_t j = 0; j < lines[i].count; j++)
            left |= lines[i].records[j].bytes &= ~bytes;
    }
    return left != 0;
}

void history_forget(History *history, uint64_t address, uint64_t size)
{
    history->recent = NULL;
    for (uint64_t number = address / PAGE_BYTES; number * PAGE_BYTES < address + size; number++) {
        Line *lines = history_find_page(history, number);
        if (lines && !forget_in_page(lines, number * PAGE_BYTES, address, size)) {
            free_tree(lines, 0);
            *place_of_page(history, number) = NULL;
            history->line_count -= LINES_PER_PAGE;
        }
    }
}
