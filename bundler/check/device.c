#include "check/device.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "base/variable.h"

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

/* 9.0.10 is gfx90a. */
static const char *processor_name(Arena *arena, uint64_t major, uint64_t minor, uint64_t stepping)
{
    return arena_printf(arena, "gfx%" PRIu64 "%" PRIx64 "%" PRIx64, major, minor, stepping);
}

const char *override_processor(Arena *arena, const char *value)
{
    const Strings parts = strings_split(arena, value, ".");
    uint64_t numbers[3];
    if (parts.count != COUNT_OF(numbers))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!string_to_u64(parts.items[i], &numbers[i]) || numbers[i] > UINT8_MAX)
            return NULL;
    return processor_name(arena, numbers[0], numbers[1], numbers[2]);
}

static void apply_override(Arena *arena, Gpu *gpu)
{
    const char *const own = arena_printf(arena, OVERRIDE_VARIABLE "_%u", gpu->node);
    gpu->override = variable_value(variable_value(own) ? own : OVERRIDE_VARIABLE);
    const char *const processor = gpu->override ? override_processor(arena, gpu->override) : NULL;
    if (processor)
        gpu->processor = processor;
}

static Gpu describe(Arena *arena, unsigned node, Strings properties, const char *device_folder)
{
    const uint64_t version = property(properties, "gfx_target_version");
    const uint64_t simds_per_unit = property(properties, "simd_per_cu");
    Gpu gpu = {
        .node = node,
        .unique_id = property(properties, "unique_id"),
        .processor = processor_name(arena, version / 10000, version / 100 % 100, version % 100),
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
    apply_override(arena, &gpu);
    return gpu;
}

typedef struct {
    const char *topology;
    const char *devices;
} DriverFolders;

static DriverFolders driver_folders(Arena *arena)
{
    const char *topology = variable_value(TOPOLOGY_VARIABLE);
    if (!topology)
        return (DriverFolders){"/sys/class/kfd/kfd/topology", "/dev"};
    Error ignored = {0};
    const char *resolved = NULL;
    if (path_resolve(arena, topology, &resolved, &ignored))
        topology = resolved;
    return (DriverFolders){topology, path_join(arena, topology, "dev")};
}

const char *gpus_out_of_reach(Arena *arena)
{
    if (access(path_join(arena, driver_folders(arena).devices, "dxg"), F_OK) != 0)
        return NULL;
    return "this is WSL, which offers its GPU through /dev/dxg and has no amdgpu driver to name "
           "its target, so checks cannot use it";
}

Gpus gpus_find(Arena *arena)
{
    const DriverFolders folders = driver_folders(arena);
    Gpus gpus = {0};
    for (unsigned node = 0, usable = 0;; node++) {
        const char *const folder = arena_printf(arena, "%s/nodes/%u", folders.topology, node);
        if (node > 0 && !folder_exists(folder))
            return gpus;
        const Strings properties = read_properties(arena, path_join(arena, folder, "properties"));
        if (property(properties, "gfx_target_version") == 0)
            continue;
        Gpu gpu = describe(arena, node, properties, folders.devices);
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
