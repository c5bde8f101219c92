#include "manifest/document.h"

#include "base/map.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <yaml.h>

typedef yaml_parser_t YamlParser;
typedef yaml_event_t YamlEvent;

static void YamlParser_cleanup(YamlParser *parser)
{
    yaml_parser_delete(parser);
}

static void YamlEvent_cleanup(YamlEvent *event)
{
    yaml_event_delete(event);
}

/* The size of a part of the document, with its aliases written out. */
typedef struct {
    uint64_t values;
    uint64_t text;
} Weight;

typedef struct {
    const Node *node;
    Weight weight;
} Anchor;

typedef struct {
    const Node *key;
    const Node *value; /* NULL once another pair has overridden it */
    size_t order;
    bool merged;
} Pair;

typedef struct {
    Arena *arena;
    Arena *scratch;
    const char *file;
    YamlParser *parser;
    Cursor input;
    Map anchors;
    uint64_t written_values;
    uint64_t written_anchors;
    Weight expanded;
    LIST(const Node *) open; /* the children so far of every collection that has not ended */
    LIST(Pair) pairs;        /* of the mapping that is being closed */
} Builder;

/* libyaml takes quadratic time over %TAG directives, and gives no event until it has them all. */
static bool has_too_many_directives(const YamlParser *parser)
{
    enum { MOST = 16 };
    return parser->tag_directives.start &&
           parser->tag_directives.top - parser->tag_directives.start > MOST;
}

static int feed(void *context, unsigned char *buffer, size_t size, size_t *got)
{
    Builder *const builder = context;
    Cursor *const input = &builder->input;
    const Bytes piece = cursor_bytes(input, MIN(size, input->bytes.size - input->offset));
    if (piece.size > 0)
        memcpy(buffer, piece.data, piece.size);
    *got = piece.size;
    return !has_too_many_directives(builder->parser);
}

static Position position_of(const Builder *builder, yaml_mark_t mark)
{
    return (Position){builder->file, (unsigned)mark.line + 1, (unsigned)mark.column + 1};
}

/* libyaml gives only a byte offset for text that it cannot decode. */
static Position position_of_offset(const Builder *builder, size_t offset)
{
    const yaml_encoding_t encoding = builder->parser->encoding;
    const bool wide = encoding == YAML_UTF16LE_ENCODING || encoding == YAML_UTF16BE_ENCODING;
    Cursor cursor = {.bytes = builder->input.bytes};
    Position position = {builder->file, 1, 1};
    while (cursor.offset < offset && !cursor.overrun) {
        const unsigned unit = wide ? cursor_u16(&cursor) : cursor_u8(&cursor);
        if (unit == (encoding == YAML_UTF16BE_ENCODING ? '\n' << 8 : '\n'))
            position = (Position){builder->file, position.line + 1, 1};
        else if (wide || (unit & 0xc0) != 0x80)
            position.column++;
    }
    return position;
}

/* Text pasted from a web page has these, and the error that they cause is often lines away. */
static const char no_break_space[] = "\u00a0";

/* Our own syntax has characters that are special to YAML. `line` counts from 0. */
static const char *quoting_advice(const Builder *builder, size_t line)
{
    const Bytes text = builder->input.bytes;
    const char *start = arena_copy(builder->scratch, text.data, text.size);
    for (; line > 0 && strchr(start, '\n'); line--)
        start = strchr(start, '\n') + 1;
    const char *const words = arena_copy(builder->scratch, start, strcspn(start, "\n"));
    if (string_equal(builder->parser->context, "while scanning an alias"))
        return "put a pattern that starts with * in quotes";
    return builder->parser->error == YAML_PARSER_ERROR && strstr(words, "{target}")
               ? "put text with {target} in quotes"
               : NULL;
}

static bool fail_syntax(const Builder *builder, Error *error)
{
    const YamlParser *const parser = builder->parser;
    const char *const problem = parser->problem ? parser->problem : "out of memory";
    const Position position = position_of(builder, parser->problem_mark);

    if (has_too_many_directives(parser))
        return FAIL_AT(error, position, "too many %%TAG directives; a manifest needs none");
    if (parser->error == YAML_READER_ERROR)
        return FAIL_AT(error, position_of_offset(builder, parser->problem_offset),
                       "%s; a manifest is text, saved as UTF-8", problem);
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        return FAIL_AT(error, position, "YAML allows no tab here; indent with spaces");
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '`')
        return FAIL_AT(
            error, position,
            "nothing may start with `; remove Markdown's fences, or put the text in quotes");

    const char *const advice = quoting_advice(builder, parser->problem_mark.line);
    if (advice)
        return FAIL_AT(error, position, "%s; %s", problem, advice);

    const Bytes text = builder->input.bytes;
    const uint8_t *const space =
        memmem(text.data, text.size, no_break_space, strlen(no_break_space));
    if (space) {
        const Position found = position_of_offset(builder, (size_t)(space - text.data));
        return FAIL_AT(error, position,
                       "%s; the cause may be the no-break space at line %u, column %u, which YAML "
                       "does not take for a space",
                       problem, found.line, found.column);
    }
    if (!parser->context)
        return FAIL_AT(error, position,
                       "%s; check the indentation, and put text with \": \" in quotes", problem);
    return FAIL_AT(error, position, "%s, %s that starts on line %zu", problem, parser->context,
                   parser->context_mark.line + 1);
}

static bool next_event(Builder *builder, YamlEvent *event, Error *error)
{
    YamlEvent_cleanup(event);
    return yaml_parser_parse(builder->parser, event) || fail_syntax(builder, error);
}

static bool weigh(Builder *builder, Weight weight, Position position, Error *error)
{
    builder->expanded.values += weight.values;
    builder->expanded.text += weight.text;
    if (builder->expanded.values <= DOCUMENT_EXPANDED_VALUE_LIMIT &&
        builder->expanded.text <= DOCUMENT_EXPANDED_TEXT_LIMIT)
        return true;
    return FAIL_AT(error, position, "aliases expand past the limit of %d values or %s of text",
                   DOCUMENT_EXPANDED_VALUE_LIMIT,
                   size_text(builder->scratch, DOCUMENT_EXPANDED_TEXT_LIMIT));
}

static bool build_scalar(Builder *builder, const YamlEvent *event, Node *node, Error *error)
{
    const size_t length = event->data.scalar.length;
    if (length > DOCUMENT_SCALAR_LIMIT)
        return FAIL_AT(error, node->position, "this text is longer than the limit of %d bytes",
                       DOCUMENT_SCALAR_LIMIT);
    node->text = arena_copy(builder->arena, event->data.scalar.value, length);
    if (strlen(node->text) != length)
        return FAIL_AT(error, node->position, "text may not hold a NUL character");

    const bool spells_null =
        length == 0 || string_equal(node->text, "~") || strcasecmp(node->text, "null") == 0;
    node->kind = spells_null && event->data.scalar.plain_implicit ? NODE_NULL : NODE_SCALAR;
    return weigh(builder, (Weight){.text = length}, node->position, error);
}

static void add_pair(Builder *builder, const Node *key, const Node *value, bool merged)
{
    LIST_ADD(builder->scratch, &builder->pairs, (Pair){key, value, builder->pairs.count, merged});
}

static bool add_merged_pairs(Builder *builder, const Node *value, Error *error)
{
    const bool several = value->kind == NODE_LIST;
    for (size_t i = 0; i < (several ? value->count : 1); i++) {
        const Node *const mapping = several ? value->items[i] : value;
        if (mapping->kind != NODE_MAPPING)
            return FAIL_AT(error, mapping->position, "\"<<\" merges a mapping, or a list of them");
        for (size_t j = 0; j < mapping->count; j++)
            add_pair(builder, node_key(mapping, j), node_value(mapping, j), true);
    }
    return true;
}

static int compare_by_order(const void *left, const void *right)
{
    const Pair *const a = left;
    const Pair *const b = right;
    return (a->order > b->order) - (a->order < b->order);
}

/* Among pairs with one key, the one that counts comes first. */
static int compare_by_key(const void *left, const void *right)
{
    const Pair *const a = left;
    const Pair *const b = right;
    const int order = strcmp(a->key->text, b->key->text);
    if (order != 0)
        return order;
    return a->merged != b->merged ? a->merged - b->merged : compare_by_order(a, b);
}

static bool drop_overridden_pairs(Pair *pairs, size_t count, Error *error)
{
    if (count < 2)
        return true;
    qsort(pairs, count, sizeof *pairs, compare_by_key);
    for (size_t i = 1; i < count; i++) {
        const Node *const key = pairs[i].key;
        if (!string_equal(key->text, pairs[i - 1].key->text))
            continue;
        if (!pairs[i].merged)
            return FAIL_AT(error, key->position, "duplicate key \"%s\"; the first is on line %u",
                           key->text, pairs[i - 1].key->position.line);
        pairs[i].value = NULL;
    }
    qsort(pairs, count, sizeof *pairs, compare_by_order);
    return true;
}

static bool close_mapping(Builder *builder, size_t first, Node *node, Error *error)
{
    builder->pairs.count = 0;
    for (size_t i = first; i + 1 < builder->open.count; i += 2) {
        const Node *const key = builder->open.items[i];
        const Node *const value = builder->open.items[i + 1];
        if (!key->text)
            return FAIL_AT(error, key->position, "a key must be text, not a list or a mapping");
        if (string_starts_with(key->text, no_break_space))
            return FAIL_AT(error, key->position,
                           "this line is indented with no-break spaces; use plain ones");
        if (!string_equal(key->text, "<<"))
            add_pair(builder, key, value, false);
        else if (!add_merged_pairs(builder, value, error))
            return false;
    }
    if (!drop_overridden_pairs(builder->pairs.items, builder->pairs.count, error))
        return false;

    const Node **item = ARENA_NEW(builder->arena, const Node *, 2 * builder->pairs.count);
    node->items = item;
    for (size_t i = 0; i < builder->pairs.count; i++) {
        if (!builder->pairs.items[i].value)
            continue;
        *item++ = builder->pairs.items[i].key;
        *item++ = builder->pairs.items[i].value;
        node->count++;
    }
    return true;
}

static void close_list(const Builder *builder, size_t first, Node *node)
{
    node->count = (uint32_t)(builder->open.count - first);
    const Node **const items = ARENA_NEW(builder->arena, const Node *, node->count);
    for (size_t i = 0; i < node->count; i++)
        items[i] = builder->open.items[first + i];
    node->items = items;
}

static bool build_node(Builder *builder, const YamlEvent *event, unsigned depth, const Node **built,
                       Error *error);

static bool build_collection(Builder *builder, unsigned depth, Node *node, Error *error)
{
    if (depth >= DOCUMENT_DEPTH_LIMIT)
        return FAIL_AT(error, node->position, "nesting is deeper than the limit of %d levels",
                       DOCUMENT_DEPTH_LIMIT);

    const size_t first = builder->open.count;
    AUTO(YamlEvent) event = {0};
    for (;;) {
        if (!next_event(builder, &event, error))
            return false;
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            break;
        const Node *child = NULL;
        if (!build_node(builder, &event, depth + 1, &child, error))
            return false;
        LIST_ADD(builder->scratch, &builder->open, child);
    }

    if (node->kind == NODE_LIST)
        close_list(builder, first, node);
    else if (!close_mapping(builder, first, node, error))
        return false;
    builder->open.count = first;
    return true;
}

static bool follow_alias(Builder *builder, const char *name, Position position, const Node **node,
                         Error *error)
{
    const Anchor *const anchor = map_get(&builder->anchors, name);
    if (!anchor)
        return FAIL_AT(error, position, "the alias *%s needs a whole &%s before it", name, name);
    *node = anchor->node;
    return weigh(builder, anchor->weight, position, error);
}

/* A later anchor takes the name over. */
static void set_anchor(Builder *builder, const char *name, const Node *node, Weight before)
{
    Anchor *anchor = map_get(&builder->anchors, name);
    if (!anchor) {
        anchor = ARENA_NEW(builder->scratch, Anchor, 1);
        map_add(builder->scratch, &builder->anchors, arena_string(builder->scratch, name), anchor);
    }
    const Weight now = builder->expanded;
    *anchor = (Anchor){node, {now.values - before.values, now.text - before.text}};
}

static bool is_standard_tag(const char *tag)
{
    enum { LONGEST = sizeof "tag:yaml.org,2002:merge" };
    return string_starts_with(tag, "tag:yaml.org,2002:") && strlen(tag) < LONGEST;
}

static bool build_node(Builder *builder, const YamlEvent *event, unsigned depth, const Node **built,
                       Error *error)
{
    /* Every event that starts a node has its anchor first, and all but an alias then a tag. */
    const char *const anchor = (const char *)event->data.alias.anchor;
    const Position position = position_of(builder, event->start_mark);
    if (++builder->written_values > DOCUMENT_VALUE_LIMIT)
        return FAIL_AT(error, position, "more than the limit of %d values; split the manifest",
                       DOCUMENT_VALUE_LIMIT);
    if (event->type == YAML_ALIAS_EVENT)
        return follow_alias(builder, anchor, position, built, error);

    const char *const tag = (const char *)event->data.scalar.tag;
    if (tag && !is_standard_tag(tag))
        return FAIL_AT(error, position, "unknown tag %s; put text that starts with ! in quotes",
                       tag);

    if (anchor && ++builder->written_anchors > DOCUMENT_ANCHOR_LIMIT)
        return FAIL_AT(error, position, "more than the limit of %d anchors", DOCUMENT_ANCHOR_LIMIT);

    const Weight before = builder->expanded;
    Node *const node = ARENA_NEW(builder->arena, Node, 1);
    node->position = position;
    node->kind = event->type == YAML_MAPPING_START_EVENT ? NODE_MAPPING : NODE_LIST;
    if (!weigh(builder, (Weight){.values = 1}, position, error))
        return false;
    if (event->type == YAML_SCALAR_EVENT ? !build_scalar(builder, event, node, error)
                                         : !build_collection(builder, depth, node, error))
        return false;
    if (anchor)
        set_anchor(builder, anchor, node, before);
    *built = node;
    return true;
}

/* A stray `---` before or after the text makes an empty document, which does no harm. */
static bool build_stream(Builder *builder, const Node **top, Error *error)
{
    enum { MOST_DOCUMENTS = 4 };
    AUTO(YamlEvent) event = {0};
    unsigned documents = 0;
    *top = NULL;
    while (event.type != YAML_STREAM_END_EVENT) {
        if (!next_event(builder, &event, error))
            return false;
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;

        const Position start = position_of(builder, event.start_mark);
        const Node *node = NULL;
        if (!next_event(builder, &event, error) || !build_node(builder, &event, 0, &node, error))
            return false;
        if (++documents > MOST_DOCUMENTS || (*top && node->kind != NODE_NULL))
            return FAIL_AT(error, start, "another document starts here; a manifest has only one");
        if (node->kind != NODE_NULL)
            *top = node;
    }
    return *top || FAIL_AT(error, ((Position){builder->file, 1, 1}),
                           "the manifest is empty; `fixture init` writes one to start from");
}

bool document_parse(Arena *arena, Bytes text, const char *file, const Node **top, Error *error)
{
    AUTO(Arena) scratch = {0};
    AUTO(YamlParser) parser = {0};
    allocated(yaml_parser_initialize(&parser) ? &parser : NULL);

    Builder builder = {
        .arena = arena,
        .scratch = &scratch,
        .file = file,
        .parser = &parser,
        .input = {.bytes = text},
    };
    yaml_parser_set_input(&parser, feed, &builder);
    return build_stream(&builder, top, error);
}
