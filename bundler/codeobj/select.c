/* Chooses among a container's codes by target. */
#include "codeobj/container.h"

#include "base/text.h"

#include <inttypes.h>

enum { MOST_LISTED = 24 };

static bool is_exact(const DeviceCode *code, Target target)
{
    return string_equal(code->target.processor, target.processor);
}

/* Adds those that fit among the codes of one bundle. */
static void add_fitting(Arena *arena, const DeviceCode *codes, size_t count, Target target,
                        DeviceCodes *fitting)
{
    bool has_exact = false;
    for (size_t i = 0; i < count; i++)
        has_exact |= target_fits(codes[i].target, target) && is_exact(&codes[i], target);
    for (size_t i = 0; i < count; i++)
        if (target_fits(codes[i].target, target) && is_exact(&codes[i], target) == has_exact)
            LIST_ADD(arena, fitting, codes[i]);
}

DeviceCodes container_fitting(Arena *arena, const Container *container, Target target)
{
    DeviceCodes fitting = {0};
    const DeviceCode *const codes = container->codes.items;
    for (size_t first = 0, end = 0; first < container->codes.count; first = end) {
        while (end < container->codes.count && codes[end].bundle == codes[first].bundle)
            end++;
        add_fitting(arena, &codes[first], end - first, target, &fitting);
    }
    return fitting;
}

static Strings targets_of(Arena *arena, DeviceCodes codes)
{
    Strings targets = {0};
    for (size_t i = 0; i < codes.count; i++)
        LIST_ADD(arena, &targets, arena_string(arena, target_text(codes.items[i].target).id));
    strings_sort_unique(&targets);
    return targets;
}

const char *container_targets_text(Arena *arena, const Container *container)
{
    return strings_join(arena, targets_of(arena, container->codes), ", ");
}

static const char *choices_text(Arena *arena, DeviceCodes fitting)
{
    Text text = text_new(arena);
    for (size_t i = 0; i < fitting.count && i < MOST_LISTED; i++) {
        const DeviceCode *const code = &fitting.items[i];
        text_printf(&text, "\n  index %zu: %s, %s", i, target_text(code->target).id,
                    size_text(arena, code->size));
        if (code->member)
            text_printf(&text, ", in %s", code->member);
    }
    if (fitting.count > MOST_LISTED)
        text_printf(&text, "\n  and %zu more", fitting.count - MOST_LISTED);
    return text.data;
}

static bool refuse_choice(Arena *arena, const Container *container, Target target,
                          DeviceCodes fitting, Error *error)
{
    const char *feature = "";
    const bool varied = targets_of(arena, fitting).count > 1;
    for (size_t i = 0; varied && i < fitting.count && !*feature; i++)
        if (is_exact(&fitting.items[i], target) && !target_equal(fitting.items[i].target, target))
            feature = arena_printf(arena, "a feature in the target, as in %s, or ",
                                   target_text(fitting.items[i].target).id);
    return FAIL(error, STATUS_INVALID,
                "%s holds %zu code objects that fit %s; choose one with %san index "
                "(`fixture inspect --for %s` shows their kernels):%s",
                container->name, fitting.count, target_text(target).id, feature,
                target_text(target).id, choices_text(arena, fitting));
}

bool container_select(const Container *container, Target target, const uint64_t *index,
                      DeviceCode *code, Error *error)
{
    AUTO(Arena) arena = {0};
    const DeviceCodes fitting = container_fitting(&arena, container, target);
    if (container->codes.count == 0)
        return FAIL(error, STATUS_INVALID, "%s holds no device code: %s", container->name,
                    container->absence);
    if (fitting.count == 0)
        return FAIL(error, STATUS_INVALID, "%s holds no code object for %s, only for %s",
                    container->name, target_text(target).id,
                    container_targets_text(&arena, container));
    if (!index && fitting.count > 1)
        return refuse_choice(&arena, container, target, fitting, error);
    if (index && *index >= fitting.count)
        return FAIL(error, STATUS_INVALID, "%s has no index %" PRIu64 " among its %s for %s:%s",
                    container->name, *index, count_text(&arena, fitting.count, "code object"),
                    target_text(target).id, choices_text(&arena, fitting));
    *code = fitting.items[index ? *index : 0];
    return true;
}
