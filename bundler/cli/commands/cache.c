#include "build/cache.h"
#include "base/text.h"
#include "cli/building.h"
#include "cli/commands.h"
#include "image/store.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const Option option_prune = {
    .name = "prune",
    .value = "SIZE",
    .help = "remove what was used least recently, down to a size such as 500M, 2GiB or 0",
};

/* The bytes in a unit such as "", "B", "k", "MB" or "GiB", or 0 if it is none. */
static double unit_size(const char *unit)
{
    static const char prefixes[] = "kmgt";
    if (!*unit || strcasecmp(unit, "B") == 0)
        return 1;
    const char *const prefix = strchr(prefixes, tolower((unsigned char)*unit));
    const bool binary = strcasecmp(unit + 1, "iB") == 0 || strcasecmp(unit + 1, "i") == 0;
    if (!prefix || (!binary && unit[1] && strcasecmp(unit + 1, "B") != 0))
        return 0;
    double size = 1;
    for (const char *at = prefixes; at <= prefix; at++)
        size *= binary ? 1024 : 1000;
    return size;
}

static bool read_bound(const Invocation *invocation, uint64_t *bound, Error *error)
{
    const char *const text = option_value(invocation, &option_prune);
    if (!text)
        return true;
    char *end = NULL;
    const double number = strtod(text, &end);
    const double unit = unit_size(end + strspn(end, " "));
    if (!isdigit((unsigned char)*text) || unit == 0 || number * unit >= 0x1p63)
        return FAIL(error, STATUS_INVALID, "--prune takes a size such as 500M or 2GiB, not \"%s\"",
                    text);
    *bound = (uint64_t)(number * unit);
    return true;
}

static json_t *usage_to_json(CacheUsage usage)
{
    json_t *const json = allocated(json_object());
    json_set_count(json, "size", usage.size);
    json_set_count(json, "files", usage.files);
    json_set_count(json, "entries", usage.entries);
    return json;
}

static void show_images(Invocation *invocation, const char *folder, json_t *cache)
{
    Arena *const arena = invocation->arena;
    const StoredImages images = store_list(arena, folder);
    json_object_set_new(cache, "images", allocated(json_array()));
    for (size_t i = 0; i < images.count; i++) {
        const StoredImage *const image = &images.items[i];
        if (!image->reference && image->size == 0)
            continue;
        json_t *const row = json_add_row(cache, "images");
        json_object_set_new(row, "reference", json_text(image->reference));
        json_set_count(row, "size", image->size);
        json_set_count(row, "files", image->files);
        json_set_text(row, "path", image->folder);
        say(invocation, "  image %s  %s\n",
            image->reference ? image->reference : "that is not whole yet",
            size_text(arena, image->size));
    }
}

static bool run(Invocation *invocation, Error *error)
{
    Arena *const arena = invocation->arena;
    BuildOptions options = {0};
    uint64_t bound = UINT64_MAX;
    CacheUsage left = {0};
    CacheUsage removed = {0};
    if (!building_options(invocation, &options, error) || !read_bound(invocation, &bound, error))
        return false;
    if (!options.cache)
        return FAIL(error, STATUS_UNABLE, "there is no cache; set HOME or FIXTURE_CACHE");
    if (!cache_prune(options.cache, bound, &left, &removed, error))
        return false;

    json_t *const cache = usage_to_json(left);
    json_set_text(cache, "path", options.cache);
    json_object_set_new(invocation->result.details, "cache", cache);
    if (bound != UINT64_MAX) {
        json_object_set_new(invocation->result.details, "removed", usage_to_json(removed));
        say(invocation, "removed %s in %s\n", size_text(arena, removed.size),
            count_text(arena, removed.files, "file"));
    }
    say(invocation, "%s holds %s%s%s: %s in %s\n", options.cache,
        count_text(arena, left.entries, "result"), left.images > 0 ? " and " : "",
        left.images > 0 ? count_text(arena, left.images, "image") : "", size_text(arena, left.size),
        count_text(arena, left.files, "file"));
    show_images(invocation, options.cache, cache);
    return true;
}

const Command command_cache = {
    .name = "cache",
    .operands = "",
    .summary = "show the cache's size, or prune it",
    .description = "Shows where the build cache is, how much it holds, and the toolchain images in "
                   "it. Nothing in it is precious: whatever is pruned is built or fetched again. "
                   "Pruning is safe beside a running build, whose image stays, and touches only "
                   "files that the cache itself made.",
    .example = "fixture cache\n"
               "fixture cache --prune 2G",
    .options = OPTIONS(&option_prune, &option_cache),
    .shows_own_result = true,
    .run = run,
};
