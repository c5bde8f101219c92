/* Three columns: what is read, the fixtures, and the checks. Each fixture has a band to itself with
 * its own sources beside it, so those lines never cross, however many fixtures share a header. */
#include "cli/page/page.h"

#include "base/grid.h"
#include "base/quote.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_FIXTURES = 40, MOST_CHECKS = 40, MOST_SOURCES = 5 };

enum {
    WIDTH = 920,
    TOP = 28,
    BAND_GAP = 14,
    SOURCE_HEIGHT = 24,
    SOURCE_PITCH = 28,
    BOX_HEIGHT = 46,
    PADDING = 10,
    CHARACTER_WIDTH = 8, /* of the widest of our monospaced fonts */
};

typedef struct {
    int x;
    int width;
    const char *heading;
} Lane;

static const Lane source_lane = {1, 300, "READ FROM"};
static const Lane fixture_lane = {380, 220, "FIXTURES"};
static const Lane check_lane = {699, 220, "CHECKS"};

typedef struct {
    const Page *page;
    Text wires; /* drawn first, so that they lie below */
    Text boxes;
    int *middles; /* of each fixture's box, by its index; 0 if it is not drawn */
    int bottom;
} Drawing;

static const char *next_character(const char *text)
{
    do
        text++;
    while (((unsigned char)*text & 0xc0) == 0x80);
    return text;
}

/* Paths and Tensile's names differ at their ends, so the cut is made near the start. */
static const char *fit(Arena *arena, const char *text, Lane lane)
{
    enum { LONGEST_CHARACTER = 4 };
    const char *const line = quote_line(arena, text);
    const size_t room = (size_t)(lane.width - 2 * PADDING) / CHARACTER_WIDTH;
    if (text_width(line) <= room)
        return line;

    const char *tail = line;
    const char *head = "";
    while (text_width(head) < room / 3) {
        tail = next_character(tail);
        head = arena_copy(arena, line, (size_t)(tail - line));
    }
    const char *const end = tail + strlen(tail);
    while ((size_t)(end - tail) > room * LONGEST_CHARACTER ||
           text_width(head) + 1 + text_width(tail) > room)
        tail = next_character(tail);
    return arena_printf(arena, "%s\u2026%s", head, tail);
}

static void add_wire(Drawing *drawing, Lane from, int from_y, Lane to, int to_y)
{
    const int start = from.x + from.width;
    const int halfway = (start + to.x) / 2;
    html_add(&drawing->wires, "<path d=\"M%d %dC%d %d %d %d %d %d\"/>\n", start, from_y, halfway,
             from_y, halfway, to_y, to.x, to_y);
}

/* From a fixture to one that holds its path: an arc on their left. */
static void add_arc(Drawing *drawing, int from_y, int to_y)
{
    enum { INSET = 13, LEAST_REACH = 28, MOST_REACH = 80 };
    const int x = fixture_lane.x;
    const int bend = x - MIN(MOST_REACH, LEAST_REACH + (to_y - from_y) / 6);
    html_add(&drawing->wires,
             "<path class=\"uses\" marker-end=\"url(#arrow)\" d=\"M%d %dC%d %d %d %d %d %d\"/>\n",
             x, from_y + INSET, bend, from_y + INSET, bend, to_y - INSET, x - 1, to_y - INSET);
}

static void open_box(Drawing *drawing, const char *classes, const char *title, Lane lane,
                     int middle, int height)
{
    html_add(&drawing->boxes,
             "<g class=\"%s\"><title>%s</title>"
             "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"6\"/>",
             classes, title, lane.x, middle - height / 2, lane.width, height);
    drawing->bottom = MAX(drawing->bottom, middle + height / 2);
}

static void add_label(Drawing *drawing, const char *class, const char *text, Lane lane, int y)
{
    html_add(&drawing->boxes, "<text class=\"%s\" x=\"%d\" y=\"%d\">%s</text>", class,
             lane.x + PADDING, y, fit(drawing->page->arena, text, lane));
}

static void add_box(Drawing *drawing, const char *classes, const char *name, const char *detail,
                    Lane lane, int middle)
{
    open_box(drawing, classes, name, lane, middle, BOX_HEIGHT);
    add_label(drawing, "name", name, lane, middle - 3);
    add_label(drawing, "detail", detail, lane, middle + 13);
    html_add(&drawing->boxes, "</g>\n");
}

static void add_sources(Drawing *drawing, const RecordFixture *fixture, size_t shown, int middle)
{
    const size_t count = fixture->outside.count + fixture->inputs.count;
    int y = middle - (int)(shown - 1) * SOURCE_PITCH / 2;
    for (size_t i = 0; i < shown; i++, y += SOURCE_PITCH) {
        const char *name = i < fixture->outside.count
                               ? fixture->outside.items[i].name
                               : fixture->inputs.items[i - fixture->outside.count].name;
        const bool carried =
            i >= fixture->outside.count && bundle_member(drawing->page->bundle, name);
        if (i + 1 == shown && shown < count)
            name = arena_printf(drawing->page->arena, "and %zu more", count - i);
        add_wire(drawing, source_lane, y, fixture_lane, middle);
        open_box(drawing, carried ? "source" : "outside", name, source_lane, y, SOURCE_HEIGHT);
        add_label(drawing, "path", name, source_lane, y + 4);
        html_add(&drawing->boxes, "</g>\n");
    }
}

static void add_fixtures(Drawing *drawing)
{
    const Page *const page = drawing->page;
    const Fixtures order = page->manifest->build_order;
    int top = TOP;
    for (size_t i = 0; i < order.count && i < MOST_FIXTURES; i++) {
        const Fixture *const declared = order.items[i];
        const RecordFixture *const fixture = record_find(&page->bundle->record, declared->name);
        if (!fixture)
            continue;
        const size_t shown =
            MIN(fixture->outside.count + fixture->inputs.count, (size_t)MOST_SOURCES);
        const int height = MAX(BOX_HEIGHT, (int)shown * SOURCE_PITCH);
        const int middle = top + height / 2;
        drawing->middles[declared->index] = middle;
        top += height + BAND_GAP;

        add_sources(drawing, fixture, shown, middle);
        add_box(drawing, fixture->publish ? "published" : "unpublished", fixture->name,
                arena_printf(page->arena, "%s, %s", fixture->kind,
                             size_text(page->arena, fixture->content.size)),
                fixture_lane, middle);
        for (size_t j = 0; j < declared->needs.count; j++) {
            if (drawing->middles[declared->needs.items[j]->index])
                add_arc(drawing, drawing->middles[declared->needs.items[j]->index], middle);
        }
    }
}

typedef struct {
    const Check *check;
    int middle; /* where it would like to be: level with its fixtures */
} Placement;

static int compare_placements(const void *left, const void *right)
{
    const Placement *const a = left;
    const Placement *const b = right;
    return a->middle != b->middle ? a->middle - b->middle
                                  : (int)a->check->index - (int)b->check->index;
}

/* 0 if none of its fixtures is drawn. */
static int mean_height(const Drawing *drawing, const Check *check)
{
    int sum = 0;
    int count = 0;
    for (size_t i = 0; i < check->needs.count; i++) {
        sum += drawing->middles[check->needs.items[i]->index];
        count += drawing->middles[check->needs.items[i]->index] > 0;
    }
    return count > 0 ? sum / count : 0;
}

/* Returns how many it drew. */
static size_t add_checks(Drawing *drawing)
{
    const Page *const page = drawing->page;
    Placement placements[MOST_CHECKS];
    size_t count = 0;
    for (size_t i = 0; i < page->manifest->checks.count && count < MOST_CHECKS; i++) {
        const Check *const check = page->manifest->checks.items[i];
        placements[count] = (Placement){check, mean_height(drawing, check)};
        count += placements[count].middle > 0;
    }
    qsort(placements, count, sizeof *placements, compare_placements);

    int free_from = 0;
    for (size_t i = 0; i < count; i++) {
        const Check *const check = placements[i].check;
        const Row *const row = page_worst_row(&page->checks_by_name, check->name);
        const char *const kind = check_kind_name(check->kind);
        const int middle = MAX(placements[i].middle, free_from);
        free_from = middle + BOX_HEIGHT + BAND_GAP;
        add_box(drawing, arena_printf(page->arena, "check %s", page_tone(row)), check->name,
                row ? arena_printf(page->arena, "%s, %s", kind, row_status_word(row)) : kind,
                check_lane, middle);
        for (size_t j = 0; j < check->needs.count; j++) {
            const int from = drawing->middles[check->needs.items[j]->index];
            if (from)
                add_wire(drawing, fixture_lane, from, check_lane, middle);
        }
    }
    return count;
}

void page_add_drawing(const Page *page, Text *html)
{
    const Manifest *const manifest = page->manifest;
    Drawing drawing = {
        .page = page,
        .wires = text_new(page->arena),
        .boxes = text_new(page->arena),
        .middles = ARENA_NEW(page->arena, int, manifest->fixtures.count),
    };
    add_fixtures(&drawing);
    const size_t checks = add_checks(&drawing);

    html_add(html,
             "<figure><div class=\"card\" tabindex=\"0\"><svg viewBox=\"0 0 %d %d\" role=\"img\" "
             "aria-label=\"Sources lead to fixtures, and fixtures to checks\">\n"
             "<marker id=\"arrow\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"6\" "
             "markerHeight=\"6\" orient=\"auto\"><path d=\"M0 0L8 4L0 8z\"/></marker>\n",
             WIDTH, drawing.bottom + 2);
    const Lane lanes[] = {source_lane, fixture_lane, check_lane};
    for (size_t i = 0; i < COUNT_OF(lanes) - (checks == 0); i++)
        html_add(html, "<text class=\"heading\" x=\"%d\" y=\"12\">%s</text>\n", lanes[i].x,
                 lanes[i].heading);
    text_add(html, drawing.wires.data);
    text_add(html, drawing.boxes.data);

    html_add(html,
             "</svg></div>\n<figcaption>What has a dashed outline is not in the bundle. An "
             "arrow leads to a fixture that is built from the other, or has its path compiled in.");
    if (manifest->fixtures.count > MOST_FIXTURES || checks < manifest->checks.count)
        html_add(html, " Only the first %d fixtures and %d checks are drawn; all are listed below.",
                 (int)MIN(manifest->fixtures.count, (size_t)MOST_FIXTURES), (int)checks);
    html_add(html, "</figcaption></figure>\n");
}
