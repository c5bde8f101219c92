#include "check/tags.h"

#include "base/text.h"
#include "check/cpu_device.h"
#include "manifest/field.h"

static const char gpu_tag[] = "gpu";

static bool cpu_device_runs(const char *id)
{
    Target target;
    Verdict ignored = {0};
    return target_parse(id, &target, &ignored.error) && cpu_device_for(target, &target, &ignored);
}

static bool needs_gpu(const Check *check)
{
    const Strings targets = check->subject->targets;
    if (check->needs_gpu)
        return true;
    if (check->target && strings_contain(targets, check->target))
        return !cpu_device_runs(check->target);
    for (size_t i = 0; i < targets.count; i++)
        if (cpu_device_runs(targets.items[i]))
            return false;
    return true;
}

/* The first of `tags` that the check has, or NULL. */
static const char *tag_among(const Check *check, Strings tags)
{
    for (size_t i = 0; i < tags.count; i++)
        if (strings_contain(check->tags, tags.items[i]) ||
            (string_equal(tags.items[i], gpu_tag) && needs_gpu(check)))
            return tags.items[i];
    return NULL;
}

/* NULL if some check could have each of the tags. */
static const char *complaint_about(Arena *arena, Strings tags, const Manifest *manifest)
{
    Strings known = {0};
    LIST_ADD(arena, &known, gpu_tag);
    for (size_t i = 0; tags.count > 0 && i < manifest->checks.count; i++)
        strings_add_all(arena, &known, manifest->checks.items[i]->tags);
    strings_sort_unique(&known);
    for (size_t i = 0; i < tags.count; i++)
        if (!strings_contain(known, tags.items[i]))
            return arena_printf(arena, "no check of %s has the tag \"%s\"%s", manifest->file,
                                tags.items[i], suggestion(arena, tags.items[i], known));
    return NULL;
}

bool tag_filter_check(TagFilter filter, const Manifest *manifest, const Logger *logger,
                      Error *error)
{
    AUTO(Arena) arena = {0};
    const char *complaint = complaint_about(&arena, filter.skip, manifest);
    if (complaint)
        log_line(logger, LOG_WARNING, "--skip: %s", complaint);
    complaint = complaint_about(&arena, filter.only, manifest);
    return !complaint || FAIL(error, STATUS_INVALID, "--only: %s", complaint);
}

const char *tag_filter_excludes(Arena *arena, TagFilter filter, const Check *check)
{
    const char *const skipped = tag_among(check, filter.skip);
    if (skipped)
        return arena_printf(arena, "left out by --skip %s", skipped);
    if (filter.only.count > 0 && !tag_among(check, filter.only))
        return arena_printf(arena, "left out by --only %s", strings_join(arena, filter.only, ","));
    return NULL;
}
