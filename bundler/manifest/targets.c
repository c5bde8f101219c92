/* A list of targets. An entry of `fixtures` or `checks` is read once for each of its targets, from
 * a copy in which {target} is replaced, so that no other reader need know of it. */
#include "manifest/reader.h"

#include "base/text.h"
#include "codeobj/target.h"

#include <string.h>

bool read_target_list(Reader *reader, Field field, Strings *targets, Error *error)
{
    const bool several = field_is(field, NODE_LIST);
    const size_t count = several ? field_count(field) : field.node != NULL;
    if (several && (count == 0 || count > MANIFEST_TARGET_LIMIT))
        return FAIL_AT(error, field.node->position,
                       "a list of targets has 1 to %d of them, not %zu", MANIFEST_TARGET_LIMIT,
                       count);
    for (size_t i = 0; i < count; i++) {
        const Field item = several ? field_at(field, i) : field;
        const char *target = NULL;
        if (field_is(item, NODE_SCALAR) && strchr(item.node->text, ','))
            return field_mismatch(item, "a target, or a list such as [gfx942, gfx950]", error);
        if (!field_target(reader->arena, item, &target, error))
            return false;
        if (strings_contain(*targets, target))
            return FAIL_AT(error, item.node->position, "duplicate target %s", target);
        LIST_ADD(reader->arena, targets, target);
    }
    return true;
}

static bool read_option(Arena *arena, const char *given, const char **id, Error *error)
{
    Target target = {0};
    if (!given)
        return true;
    if (!target_parse(given, &target, error))
        return FAIL_WITHIN(error, "--target");
    *id = arena_string(arena, target_text(target).id);
    return true;
}

bool read_manifest_targets(Reader *reader, Field field, Error *error)
{
    Arena *const arena = reader->arena;
    Manifest *const manifest = reader->manifest;
    const char *replacement = NULL;
    if (!read_target_list(reader, field, &manifest->targets, error) ||
        !read_option(arena, manifest->options.target, &replacement, error) ||
        !read_option(arena, manifest->options.only_target, &manifest->only_target, error))
        return false;
    if (field_is(field, NODE_LIST))
        manifest->listed_targets = manifest->targets;
    if (replacement) {
        manifest->targets = (Strings){0};
        LIST_ADD(arena, &manifest->targets, replacement);
    }
    manifest->target = strings_join(arena, manifest->targets, ",");
    return !manifest->only_target || strings_contain(manifest->targets, manifest->only_target) ||
           FAIL(error, STATUS_INVALID, "--target does not apply: %s was built for %s, not for %s",
                manifest->name, strings_join(arena, manifest->targets, ", "),
                manifest->only_target);
}

/* Without quotes, YAML reads {target} as a mapping with one key and no value. */
static bool is_bare_mark(const Node *node)
{
    return node->kind == NODE_MAPPING && node->count == 1 &&
           string_equal(node_key(node, 0)->text, "target") &&
           string_equal(node_value(node, 0)->text, "");
}

static bool has_mark(const Node *node)
{
    return is_bare_mark(node) || (node->text && strstr(node->text, TARGET_MARK));
}

static size_t child_count(const Node *node)
{
    return node->kind == NODE_MAPPING ? 2 * (size_t)node->count : node->count;
}

const Node *find_target_mark(const Node *node)
{
    if (has_mark(node))
        return node;
    for (size_t i = 0; i < child_count(node); i++) {
        const bool is_about =
            node->kind == NODE_MAPPING && string_equal(node_key(node, i / 2)->text, "about");
        const Node *const found = is_about ? NULL : find_target_mark(node->items[i]);
        if (found)
            return found;
    }
    return NULL;
}

/* What has no mark in it is shared, not copied. */
static const Node *with_target(Reader *reader, const Node *node, const char *target)
{
    Arena *const arena = reader->arena;
    Node changed = *node;
    reader->repeated_values++;
    if (has_mark(node)) {
        changed = (Node){NODE_SCALAR, .position = node->position,
                         .text = string_replace(arena, node->text ? node->text : TARGET_MARK,
                                                TARGET_MARK, target)};
    }
    reader->repeated_text += changed.text ? strlen(changed.text) : 0;

    const Node **items = NULL;
    for (size_t i = 0; i < child_count(&changed); i++) {
        const Node *const item = with_target(reader, node->items[i], target);
        if (item != node->items[i] && !items) {
            items = ARENA_NEW(arena, const Node *, child_count(node));
            memcpy((void *)items, (const void *)node->items, child_count(node) * sizeof *items);
            changed.items = items;
        }
        if (items)
            items[i] = item;
    }
    if (changed.text == node->text && changed.items == node->items)
        return node;
    Node *const copy = ARENA_NEW(arena, Node, 1);
    *copy = changed;
    return copy;
}

static bool add_instance(Reader *reader, Instance instance, Instances *instances, Error *error)
{
    const Node *const key = instance.entry.key;
    if (!map_add(reader->arena, &instances->names, instance.name, NULL))
        return FAIL_AT(error, key->position,
                       "two entries are named \"%s\" once the targets are added; rename one",
                       instance.name);
    LIST_ADD(reader->arena, &instances->list, instance);
    return instances->list.count <= MANIFEST_ENTRY_LIMIT ||
           FAIL_AT(error, key->position,
                   "with one for each target, this is past the limit of %d; split the manifest",
                   MANIFEST_ENTRY_LIMIT);
}

static bool check_repetition(const Reader *reader, const Node *key, Error *error)
{
    return (reader->repeated_values <= DOCUMENT_EXPANDED_VALUE_LIMIT &&
            reader->repeated_text <= DOCUMENT_EXPANDED_TEXT_LIMIT) ||
           FAIL_AT(error, key->position,
                   "written out for each target, the manifest is past the limit of %d values or %s "
                   "of text; split it",
                   DOCUMENT_EXPANDED_VALUE_LIMIT,
                   size_text(reader->arena, DOCUMENT_EXPANDED_TEXT_LIMIT));
}

bool instances_add(Reader *reader, Field entry, const Strings *targets, Instances *instances,
                   Error *error)
{
    const char *const stem = entry.key->text;
    if (!targets)
        return add_instance(reader, (Instance){stem, NULL, entry}, instances, error);
    for (size_t i = 0; i < targets->count; i++) {
        const char *const target = targets->items[i];
        const Instance instance = {instance_name(reader->arena, stem, target), target,
                                   (Field){entry.key, with_target(reader, entry.node, target)}};
        if (!add_instance(reader, instance, instances, error) ||
            !check_repetition(reader, entry.key, error))
            return false;
    }
    return check_repetition(reader, entry.key, error);
}

const char *instance_name(Arena *arena, const char *stem, const char *target)
{
    return arena_printf(arena, "%s@%s", stem, target);
}

Strings targets_in_force(const Reader *reader, Strings targets)
{
    const Manifest *const manifest = reader->manifest;
    Strings kept = {0};
    for (size_t i = 0; i < targets.count; i++)
        if (!manifest->options.target || strings_contain(manifest->targets, targets.items[i]))
            LIST_ADD(reader->arena, &kept, targets.items[i]);
    return kept;
}

/* Those that its subject is built for. A subject that is wrong is left for the check's reader. */
static Strings targets_of_check(const Reader *reader, Field entry)
{
    Field recipe = {0};
    const bool runs = field_variant(entry, SHAPE_CHECK, &recipe) == CHECK_RUN;
    const Field subject = field_get(recipe, runs ? "program" : "object");
    const char *const name = field_is(subject, NODE_SCALAR) ? subject.node->text : "";
    const Fixture *const fixture = manifest_fixture(reader->manifest, name);
    const Strings *const targets =
        fixture ? &fixture->targets : map_get(&reader->targets_by_stem, name);
    return targets ? targets_in_force(reader, *targets) : reader->manifest->targets;
}

bool read_checks(Reader *reader, Field checks, Error *error)
{
    Manifest *const manifest = reader->manifest;
    Instances instances = {0};
    if (!check_entries(checks, error))
        return false;
    for (size_t i = 0; i < field_count(checks); i++) {
        const Field entry = field_at(checks, i);
        const bool listed = manifest->listed_targets.count > 0;
        const Strings targets = listed ? targets_of_check(reader, entry) : (Strings){0};
        if (!instances_add(reader, entry, listed ? &targets : NULL, &instances, error))
            return false;
    }

    for (size_t i = 0; i < instances.list.count; i++) {
        const Instance instance = instances.list.items[i];
        const Node *const key = instance.entry.key;
        Check *const check = ARENA_NEW(reader->arena, Check, 1);
        *check = (Check){.name = instance.name,
                         .stem = key->text,
                         .target = instance.target,
                         .position = key->position,
                         .index = i};
        reader->target = instance.target;
        if (!read_check(reader, instance.entry, check, error))
            return false;
        LIST_ADD(reader->arena, &manifest->checks, check);
        map_add(reader->arena, &manifest->checks_by_name, check->name, check);
    }
    return true;
}
