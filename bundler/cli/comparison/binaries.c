#include "cli/comparison/comparison.h"

#include <sys/param.h>

enum { MOST_INSTRUCTIONS = 6 };

static json_t *ways_to_json(unsigned ways)
{
    static const struct {
        unsigned way;
        const char *name;
    } names[] = {
        {DIFFERS_IN_SUBSTANCE, "substance"}, {DIFFERS_IN_PATH, "path"},
        {DIFFERS_IN_DEBUG, "debug"},         {DIFFERS_IN_CUID, "cuid"},
        {DIFFERS_IN_PACKAGING, "packaging"},
    };
    json_t *const list = allocated(json_array());
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (ways & names[i].way)
            json_array_append_new(list, json_string(names[i].name));
    return list;
}

static void add_sections(SectionChanges sections, json_t *into)
{
    json_object_set_new(into, "sections", json_array());
    for (size_t i = 0; i < sections.count; i++) {
        const SectionChange *const section = &sections.items[i];
        json_t *const row = json_add_row(into, "sections");
        json_set_text(row, "name", section->name);
        json_set_text(row, "member", section->member);
        json_set_text(row, "change", change_name(section->change));
        json_set_count(row, "a_size", section->a_size);
        json_set_count(row, "b_size", section->b_size);
    }
}

static bool same_instruction(Disassembly a, size_t i, Disassembly b, size_t j)
{
    return i < a.count && j < b.count && bytes_equal(a.items[i].bytes, b.items[j].bytes);
}

/* With as many instructions on each side, those that differ in place. Otherwise one side has more,
 * so those between what the two have in common at their starts and ends. */
static json_t *first_differing(Disassembly own, Disassembly other)
{
    size_t start = 0;
    size_t tail = 0;
    while (same_instruction(own, start, other, start))
        start++;
    while (start + tail < MIN(own.count, other.count) &&
           same_instruction(own, own.count - tail - 1, other, other.count - tail - 1))
        tail++;
    json_t *const list = allocated(json_array());
    for (size_t i = start; i < own.count - tail && json_array_size(list) < MOST_INSTRUCTIONS; i++)
        if (own.count != other.count || !same_instruction(own, i, other, i))
            json_array_append_new(list, instruction_to_json(&own.items[i]));
    return list;
}

static void add_instructions(Disassembler *disassembler, const CodeChange *code,
                             const KernelChange *kernel, json_t *row)
{
    AUTO(Arena) arena = {0};
    Disassembly a;
    Disassembly b;
    Error error = {0};
    json_set_count(row, "first_difference", common_prefix(kernel->a_code, kernel->b_code));
    if (!disassembler_run(&arena, disassembler, code->a_target, kernel->a_code, &a, &error) ||
        !disassembler_run(&arena, disassembler, code->b_target, kernel->b_code, &b, &error)) {
        json_set_text(row, "problem", error.message);
        return;
    }
    json_object_set_new(row, "a_instructions", first_differing(a, b));
    json_object_set_new(row, "b_instructions", first_differing(b, a));
}

static void add_code(Disassembler *disassembler, const CodeChange *code, json_t *row)
{
    AUTO(Arena) arena = {0};
    json_set_text(row, "target", target_text(code->b_target).id);
    json_set_text(row, "member", code->member);
    json_set_count(row, "index", code->index);
    json_set_text(row, "change", change_name(code->change));
    json_set_text(row, "summary", code_change_summary(&arena, code));
    json_object_set_new(row, "differences", ways_to_json(code->ways));
    json_object_set_new(row, "reordered", json_boolean(code->reordered));
    add_sections(code->sections, row);
    json_object_set_new(row, "kernels", json_array());
    for (size_t i = 0; i < code->kernels.count; i++) {
        const KernelChange *const kernel = &code->kernels.items[i];
        json_t *const entry = json_add_row(row, "kernels");
        kernel_set_name(entry, kernel->name);
        json_set_text(entry, "change", change_name(kernel->change));
        json_object_set_new(entry, "parts", json_texts(kernel->parts));
        if (kernel->a_code.size + kernel->b_code.size > 0)
            add_instructions(disassembler, code, kernel, entry);
    }
}

/* The host's part and each code object may all hold the same path. */
static void add_paths(TextPairs paths, json_t *into)
{
    AUTO(Arena) arena = {0};
    Map seen = {0};
    json_object_set_new(into, "paths", json_array());
    for (size_t i = 0; i < paths.count; i++) {
        const TextPair pair = paths.items[i];
        if (!map_add(&arena, &seen, arena_printf(&arena, "%s\n%s", pair.a, pair.b), NULL))
            continue;
        json_t *const row = json_add_row(into, "paths");
        json_set_text(row, "a", pair.a);
        json_set_text(row, "b", pair.b);
    }
}

static void add_packaging(const Comparison *comparison, json_t *into)
{
    json_object_set_new(into, "notes", json_array());
    for (size_t i = 0; i < comparison->remarks.count; i++) {
        json_t *const row = json_add_row(into, "notes");
        json_set_text(row, "member", comparison->remarks.items[i].member);
        json_set_text(row, "message", comparison->remarks.items[i].text);
    }
    for (size_t i = 0; i < comparison->members.count; i++) {
        json_t *const row = json_add_row(into, "members");
        json_set_text(row, "name", comparison->members.items[i].name);
        json_set_text(row, "change", change_name(comparison->members.items[i].change));
    }
}

void comparison_add_binaries(Disassembler *disassembler, const Comparison *comparison, json_t *into)
{
    AUTO(Arena) arena = {0};
    json_object_set_new(into, "same", json_boolean(comparison->ways == 0));
    json_set_text(into, "summary", comparison_summary(&arena, comparison));
    json_object_set_new(into, "differences", ways_to_json(comparison->ways));
    if (comparison->ways != 0)
        json_set_count(into, "first_difference", comparison->first_difference);
    add_packaging(comparison, into);
    add_paths(comparison->paths, into);
    add_sections(comparison->host_sections, into);
    json_object_set_new(into, "code_objects", json_array());
    for (size_t i = 0; i < comparison->codes.count; i++)
        add_code(disassembler, &comparison->codes.items[i], json_add_row(into, "code_objects"));
}
