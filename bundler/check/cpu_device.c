#include "check/cpu_device.h"

#include "base/demangle.h"
#include "base/path.h"
#include "base/text.h"
#include "check/environment.h"
#include "codeobj/sanitizer.h"
#include "softgpu/architecture.h"

#include <unistd.h>

bool cpu_device_for(Target wanted, Target *device, Verdict *verdict)
{
    AUTO(Arena) arena = {0};
    Strings names = architecture_names(&arena);
    for (size_t i = 0; i < names.count; i++) {
        if (!target_parse(names.items[i], device, &verdict->error))
            return false;
        device->sramecc = wanted.sramecc;
        device->xnack = wanted.xnack;
        if (target_fits(wanted, *device))
            return true;
    }
    return REJECT(verdict, REASON_UNSUPPORTED,
                  "the CPU device runs %s, but not %s; use such a GPU, or build for one of those "
                  "targets",
                  strings_join(&arena, names, ", "), wanted.processor);
}

bool cpu_device_folder(Arena *arena, const char **folder, Error *error)
{
    Strings names = {0};
    STRINGS_ADD(arena, &names, "launcher", "starter");
    for (int abi = DEVICE_OLDEST_ABI; abi <= DEVICE_NEWEST_ABI; abi++)
        LIST_ADD(arena, &names, arena_printf(arena, DEVICE_LIBRARY_PREFIX "%d", abi));

    const char *file = NULL;
    for (size_t i = 0; i < names.count; i++)
        if (!path_of_installed(arena, path_join(arena, DEVICE_LIBRARY_FOLDER, names.items[i]),
                               &file, error))
            return FAIL(error, STATUS_UNABLE,
                        "%s; install it again, keeping " DEVICE_LIBRARY_FOLDER " beside bin",
                        error->message);
    *folder = path_parent(arena, file);
    return true;
}

bool cpu_device_link(Arena *arena, const char *scratch, const char **link, Error *error)
{
    const char *folder = NULL;
    if (!cpu_device_folder(arena, &folder, error))
        return false;
    *link = path_join(arena, scratch, "device");
    return symlink(folder, *link) == 0 || FAIL_ERRNO(error, STATUS_UNABLE, "cannot make %s", *link);
}

void cpu_device_select(Arena *arena, Strings *environment, DeviceSettings settings,
                       const char *folder, const char *event_file)
{
    environment_prepend(arena, environment, "LD_LIBRARY_PATH", folder);
    environment_set(arena, environment, DEVICE_TARGET_VARIABLE, target_text(settings.target).id);
    if (settings.compute_units > 0)
        environment_set(arena, environment, DEVICE_COMPUTE_UNITS_VARIABLE,
                        arena_printf(arena, "%u", settings.compute_units));
    if (settings.sanitize)
        environment_set(arena, environment, DEVICE_SANITIZE_VARIABLE, "1");
    environment_set(arena, environment, DEVICE_EVENTS_VARIABLE, event_file);
}

const char *unfinished_kernels_text(Arena *arena, const EventLog *events)
{
    const Strings kernels = events->unfinished;
    if (kernels.count == 0 || events->fault || events->trap)
        return NULL;
    const char *const first = symbol_text(arena, kernels.items[0]);
    return kernels.count == 1 ? arena_printf(arena, "while kernel %s was unfinished", first)
                              : arena_printf(arena, "while kernel %s and %zu more were unfinished",
                                             first, kernels.count - 1);
}

const char *unfinished_waves_text(Arena *arena, const EventLog *events)
{
    Text text = text_new(arena);
    for (size_t i = 0; i < events->waves.count; i++)
        text_printf(&text, "\n%s", events->waves.items[i]);
    return text.data;
}

bool code_runs_on(const Container *code, const char *name, Target device, Verdict *verdict)
{
    AUTO(Arena) arena = {0};
    if (code->codes.count == 0 || container_fitting(&arena, code, device).count > 0)
        return true;
    return REJECT(verdict, REASON_WRONG_TARGET,
                  "%s holds code for %s, and the device is %s; build it with --offload-arch=%s",
                  name, container_targets_text(&arena, code), target_text(device).id,
                  device.processor);
}

bool cpu_device_accepts(const Container *code, const char *name, Target device, Verdict *verdict)
{
    AUTO(Arena) arena = {0};
    const DeviceCodes fitting = container_fitting(&arena, code, device);
    for (size_t i = 0; i < fitting.count; i++) {
        AUTO(LoadedCode) loaded = {0};
        AUTO(CodeObject) object = {0};
        Error ignored = {0}; /* whatever loads it will say what is wrong with it */
        if (fitting.items[i].target.xnack == FEATURE_ON &&
            container_load(code, &fitting.items[i], &loaded, &ignored) &&
            code_object_open(&object, loaded.bytes, &ignored) && code_object_is_sanitized(&object))
            return REJECT(verdict, REASON_UNSUPPORTED, "%s " SANITIZED_CODE_PROBLEM, name);
    }
    return code_runs_on(code, name, device, verdict);
}
