#include "check/device.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PROPERTIES_LIMIT = 64 * 1024,
    CAPABILITY_SRAM_EDC = 1 << 26,
};

/* The file is pairs of a name and a number. What it lacks is 0. */
static uint64_t property(Strings words, const char *name)
{
    uint64_t value = 0;
    for (size_t i = 0; i + 1 < words.count; i += 2)
        if (string_equal(words.items[i], name) && string_to_u64(words.items[i + 1], &value))
            return value;
    return 0;
}

/* A file in sysfs has no true size, so it is read until it ends. A container may not read the
 * properties of a GPU that it was not given. */
static Strings read_properties(Arena *arena, const char *path)
{
    AUTO(Fd) fd = -1;
    Error ignored = {0};
    char *const text = ARENA_NEW(arena, char, PROPERTIES_LIMIT + 1);
    size_t size = 0;
    if (!file_open(path, &fd, NULL, &ignored) ||
        !fd_read(fd, path, text, PROPERTIES_LIMIT, &size, &ignored))
        return (Strings){0};
    return strings_split(arena, text, " \t\r\n");
}

static const char *obstacle_at(Arena *arena, const char *file)
{
    if (access(file, R_OK | W_OK) == 0)
        return NULL;
    const char *const remedy = errno == ENOENT
                                   ? "start the container with --device /dev/kfd --device /dev/dri"
                                   : "join the group that owns it, usually render";
    return arena_printf(arena, "cannot open %s: %s; %s", file, strerror(errno), remedy);
}

static Gpu describe(Arena *arena, unsigned node, Strings properties, const char *device_folder)
{
    /* 90010 is major 9, minor 0 and stepping 10, the last two of which are named in hexadecimal. */
    const unsigned version = (unsigned)property(properties, "gfx_target_version");
    const uint64_t simds_per_unit = property(properties, "simd_per_cu");
    Gpu gpu = {
        .node = node,
        .unique_id = property(properties, "unique_id"),
        .processor =
            arena_printf(arena, "gfx%u%x%x", version / 10000, version / 100 % 100, version % 100),
        .sramecc = property(properties, "capability") & CAPABILITY_SRAM_EDC,
        .chip_id = (uint32_t)property(properties, "device_id"),
        .compute_units = simds_per_unit > 0
                             ? (unsigned)(property(properties, "simd_count") / simds_per_unit)
                             : 0,
        .driver_file = path_join(arena, device_folder, "kfd"),
        .render_file = arena_printf(arena, "%s/dri/renderD%u", device_folder,
                                    (unsigned)property(properties, "drm_render_minor")),
    };
    gpu.obstacle = obstacle_at(arena, gpu.driver_file);
    if (!gpu.obstacle)
        gpu.obstacle = obstacle_at(arena, gpu.render_file);
    return gpu;
}

Gpus gpus_find(Arena *arena)
{
    const char *topology = "/sys/class/kfd/kfd/topology";
    const char *device_folder = "/dev";
    const char *const named = getenv(TOPOLOGY_VARIABLE);
    Error ignored = {0};
    Gpus gpus = {0};
    if (named && *named) {
        if (!path_resolve(arena, named, &topology, &ignored))
            return gpus;
        device_folder = path_join(arena, topology, "dev");
    }

    for (unsigned node = 0, usable = 0;; node++) {
        const char *const folder = arena_printf(arena, "%s/nodes/%u", topology, node);
        if (node > 0 && !folder_exists(folder))
            return gpus;
        const Strings properties = read_properties(arena, path_join(arena, folder, "properties"));
        if (property(properties, "gfx_target_version") == 0)
            continue;
        Gpu gpu = describe(arena, node, properties, device_folder);
        gpu.ordinal = usable;
        usable += !gpu.obstacle;
        LIST_ADD(arena, &gpus, gpu);
    }
}

/* A word is a position among the GPUs that can be opened, or the start of a UUID. */
static const Gpu *gpu_named(Arena *arena, Gpus gpus, const char *word)
{
    uint64_t wanted = 0;
    const bool is_position = string_to_u64(word, &wanted);
    for (size_t i = 0, position = 0; i < gpus.count; i++) {
        const Gpu *const gpu = &gpus.items[i];
        const char *const uuid = arena_printf(arena, "GPU-%016" PRIx64, gpu->unique_id);
        if (!gpu->obstacle &&
            (is_position ? position++ == wanted : strncasecmp(uuid, word, strlen(word)) == 0))
            return gpu;
    }
    return NULL;
}

/* As in the runtime, the list ends at the first word that names no GPU. */
static Gpus gpus_listed(Arena *arena, Gpus gpus, const char *list)
{
    const Strings words = strings_split(arena, list, ", ");
    Gpus listed = {0};
    for (size_t i = 0; i < words.count; i++) {
        const Gpu *const gpu = gpu_named(arena, gpus, words.items[i]);
        if (!gpu)
            break;
        LIST_ADD(arena, &listed, *gpu);
    }
    return listed;
}

Gpus gpus_visible(Arena *arena, Gpus gpus, const char **hiding_variable)
{
    const char *const variables[] = {
        "ROCR_VISIBLE_DEVICES",
        getenv("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES",
    };
    *hiding_variable = NULL;
    for (size_t i = 0; i < COUNT_OF(variables) && gpus.count > 0; i++) {
        const char *const list = getenv(variables[i]);
        if (list)
            gpus = gpus_listed(arena, gpus, list);
        if (gpus.count == 0)
            *hiding_variable = variables[i];
    }
    return gpus;
}
