#include "check/placement.h"

#include "base/text.h"
#include "check/cpu_device.h"
#include "check/environment.h"
#include "check/launcher_job.h"

void Hardware_cleanup(Hardware *hardware)
{
    Arena_cleanup(&hardware->arena);
}

void hardware_open(Hardware *hardware, const CheckOptions *options)
{
    *hardware = (Hardware){.options = options, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (options->device != DEVICE_AUTO && options->device != DEVICE_GPU)
        return;
    const Gpus all = gpus_find(&hardware->arena);
    hardware->gpus = gpus_visible(&hardware->arena, all, &hardware->hiding_variable);
    hardware->out_of_reach = all.count == 0 ? gpus_out_of_reach(&hardware->arena) : NULL;
    if (hardware->out_of_reach && options->device == DEVICE_AUTO)
        log_line(options->logger, LOG_NOTE, "taking the CPU device: %s", hardware->out_of_reach);
}

/* The fixtures whose device code a check is known to use. The first is the one that it starts. */
typedef struct {
    Fixtures fixtures;
    Container *code; /* of each; empty for one that holds none, such as a script */
    LIST(Target) declared;
    bool is_bound; /* to the one target of a list that the check is for */
} Subjects;

static void Subjects_cleanup(Subjects *subjects)
{
    for (size_t i = 0; subjects->code && i < subjects->fixtures.count; i++)
        Container_cleanup(&subjects->code[i]);
}

static bool declare(Arena *arena, Subjects *subjects, const char *id, Error *error)
{
    Target target;
    if (!target_parse(id, &target, error))
        return false;
    LIST_ADD(arena, &subjects->declared, target);
    return true;
}

static Feature xnack_wanted(const Check *check)
{
    const char *const value = environment_get(check->environment, "HSA_XNACK");
    return !value ? FEATURE_ANY : string_equal(value, "1") ? FEATURE_ON : FEATURE_OFF;
}

/* Where the first target is declared with the other setting too, the check's `env` chooses. */
static void prefer_xnack(Subjects *subjects, Feature wanted)
{
    Target *const declared = subjects->declared.items;
    for (size_t i = 1; i < subjects->declared.count; i++) {
        const Target other = declared[i];
        if (!feature_fits(declared[0].xnack, wanted) && other.xnack == wanted &&
            string_equal(other.processor, declared[0].processor)) {
            declared[i] = declared[0];
            declared[0] = other;
        }
    }
}

static bool subjects_open(Subjects *subjects, Execution *execution, Error *error)
{
    Arena *const arena = &execution->arena;
    const Check *const check = execution->check;
    const Fixture *const first = check->subject;
    LIST_ADD(arena, &subjects->fixtures, first);
    for (size_t i = 0; i < check->loads.count; i++)
        LIST_ADD(arena, &subjects->fixtures, check->loads.items[i]);

    const char *const preferred =
        check->target ? check->target : execution->options->manifest->target;
    subjects->is_bound = check->target && strings_contain(first->targets, check->target);
    if (strings_contain(first->targets, preferred) && !declare(arena, subjects, preferred, error))
        return false;
    subjects->code = ARENA_NEW(arena, Container, subjects->fixtures.count);
    for (size_t i = 0; i < subjects->fixtures.count; i++) {
        const Fixture *const fixture = subjects->fixtures.items[i];
        Error ignored = {0}; /* whatever uses the file will say what is wrong with it */
        if (!container_open(&subjects->code[i], execution_file(execution, fixture->path), &ignored))
            Container_cleanup(&subjects->code[i]);
        for (size_t j = 0; !subjects->is_bound && j < fixture->targets.count; j++)
            if (!declare(arena, subjects, fixture->targets.items[j], error))
                return false;
    }
    prefer_xnack(subjects, xnack_wanted(check));
    return true;
}

static bool subjects_run_on(const Subjects *subjects, DeviceChoice kind, Target device,
                            Verdict *verdict)
{
    for (size_t i = 0; i < subjects->fixtures.count; i++)
        if (!(kind == DEVICE_CPU ? cpu_device_accepts : code_runs_on)(
                &subjects->code[i], subjects->fixtures.items[i]->path, device, verdict))
            return false;
    return true;
}

/* Where there is code for both settings of a feature that the device leaves open, the device
 * takes the usual one, so that one object fits. */
static Target settled(Execution *execution, const Subjects *subjects, Target device)
{
    const DeviceCodes fitting = container_fitting(&execution->arena, &subjects->code[0], device);
    for (size_t i = 1; i < fitting.count; i++) {
        const Target first = fitting.items[0].target;
        const Target other = fitting.items[i].target;
        if (!feature_fits(first.xnack, other.xnack))
            device.xnack = xnack_wanted(execution->check) == FEATURE_ON ? FEATURE_ON : FEATURE_OFF;
        if (!feature_fits(first.sramecc, other.sramecc))
            device.sramecc = FEATURE_ON;
    }
    return device;
}

/* The CPU device can be any of its processors, so it becomes one that the manifest declares. */
static bool place_on_cpu(Execution *execution, const Subjects *subjects, Verdict *verdict)
{
    Placement *const placement = &execution->placement;
    *placement = (Placement){.device = DEVICE_CPU, .target = subjects->declared.items[0]};
    if (execution->check->needs_gpu)
        return REJECT(verdict, REASON_UNSUPPORTED, "%s; run it where there is a %s GPU",
                      environment_get(execution->check->environment, "HSA_TOOLS_LIB")
                          ? "it sets HSA_TOOLS_LIB, and the CPU device loads no hooks"
                          : "it says \"needs: gpu\", which the CPU device is not",
                      placement->target.processor);

    for (size_t i = 0; i < subjects->declared.count; i++) {
        Target target;
        Verdict later = {0};
        Verdict *const heard = i == 0 ? verdict : &later;
        if (cpu_device_for(subjects->declared.items[i], &target, heard) &&
            subjects_run_on(subjects, DEVICE_CPU, target, heard)) {
            placement->target = settled(execution, subjects, target);
            *verdict = (Verdict){0};
            return true;
        }
    }
    return false;
}

static const char *override_for(const Gpu *gpu, const Check *check)
{
    const char *const own = environment_get(check->environment, OVERRIDE_VARIABLE);
    return own ? own : gpu ? gpu->override : NULL;
}

/* Whether memory is retried on a fault is chosen by each process, so code may ask for either. */
static Target gpu_target(const Gpu *gpu, Execution *execution)
{
    const char *const override = override_for(gpu, execution->check);
    const char *const overridden =
        override ? override_processor(&execution->arena, override) : NULL;
    Target target = {0};
    if (!target_parse_isa(overridden ? overridden : gpu->processor, &target))
        return target;
    const Processor *const processor = processor_named(target.processor);
    if (processor && processor->has_sramecc)
        target.sramecc = gpu->sramecc ? FEATURE_ON : FEATURE_OFF;
    if (processor && processor->has_xnack)
        target.xnack = xnack_wanted(execution->check);
    return target;
}

static bool fits_gpu(const Subjects *subjects, Target *device, Verdict *verdict)
{
    if (!subjects_run_on(subjects, DEVICE_GPU, *device, verdict))
        return false;
    for (size_t i = 0; i < subjects->declared.count; i++) {
        const Target declared = subjects->declared.items[i];
        if (!target_fits(declared, *device))
            continue;
        if (device->xnack == FEATURE_ANY)
            device->xnack = declared.xnack;
        return true;
    }
    if (subjects->is_bound)
        return REJECT(verdict, REASON_WRONG_TARGET,
                      "the check is for %s, and the device is %s; choose checks with --target",
                      target_text(subjects->declared.items[0]).id, target_text(*device).id);
    /* A file that was copied may hold more targets than the manifest declares. */
    for (size_t i = 0; i < subjects->fixtures.count; i++)
        if (subjects->code[i].codes.count > 0)
            return true;
    return REJECT(verdict, REASON_WRONG_TARGET,
                  "%s is for %s, and the device is %s; build it with --target %s",
                  subjects->fixtures.items[0]->path, target_text(subjects->declared.items[0]).id,
                  target_text(*device).id, device->processor);
}

static bool find_runtime(Hardware *hardware, Error *error)
{
    if (hardware->runtime)
        return true;
    if (!install_find(&hardware->arena, hardware->options->rocm, &hardware->install, error))
        return FAIL_WITHIN(error, "a GPU needs ROCm's HIP runtime");
    hardware->runtime = install_library(&hardware->arena, &hardware->install, "libamdhip64");
    return hardware->runtime ||
           FAIL(error, STATUS_UNABLE,
                "a GPU needs libamdhip64, and %s has none; install it, or name another --rocm",
                hardware->install.root);
}

/* Asks the real runtime whether it sees the GPU, so that no program has to cope with none. */
static bool probe(Hardware *hardware, Placement *placement, Verdict *verdict)
{
    enum { PROBE_SECONDS = 120 };
    if (!find_runtime(hardware, &verdict->error))
        return REJECT_AS(verdict, REASON_NO_DEVICE);
    placement->install = &hardware->install;
    placement->runtime = hardware->runtime;

    const char *const key = arena_printf(&hardware->arena, "%s %s",
                                         placement->gpu ? placement->gpu->render_file : "simulated",
                                         placement->override ? placement->override : "");
    if (!map_has(&hardware->probes, key)) {
        CheckOptions options = *hardware->options;
        if (placement->gpu)
            options.wrapper = (Wrapper){0};
        const Check nothing = {.name = "probe", .timeout = PROBE_SECONDS};
        AUTO(Execution) execution = {
            .options = &options, .check = &nothing, .placement = *placement};
        Verdict *const found = ARENA_NEW(&hardware->arena, Verdict, 1);
        LauncherJob job = {0};
        const bool works =
            execution_open(&execution, found) && launcher_job_run(&execution, &job, found);
        if (reason_is_failure(found->reason))
            found->reason = REASON_NO_DEVICE;
        map_add(&hardware->arena, &hardware->probes, key, works ? NULL : found);
    }
    const Verdict *const failure = map_get(&hardware->probes, key);
    if (failure)
        *verdict = *failure;
    return !failure;
}

static bool take_gpu(Hardware *hardware, Execution *execution, const Gpu *gpu, Target target,
                     Verdict *verdict)
{
    execution->placement = (Placement){.device = DEVICE_GPU,
                                       .target = target,
                                       .gpu = gpu,
                                       .override = override_for(gpu, execution->check)};
    if (gpu && gpu->obstacle)
        return REJECT(verdict, REASON_NO_DEVICE, "there is a %s GPU, but we %s", gpu->processor,
                      gpu->obstacle);
    pthread_mutex_lock(&hardware->lock);
    const bool works = probe(hardware, &execution->placement, verdict);
    pthread_mutex_unlock(&hardware->lock);
    return works;
}

static bool place_without_gpu(Hardware *hardware, Execution *execution, const Subjects *subjects,
                              Verdict *verdict)
{
    const Target target = subjects->declared.items[0];
    if (hardware->options->wrapper.words.count > 0)
        return subjects_run_on(subjects, DEVICE_GPU, target, verdict) &&
               take_gpu(hardware, execution, NULL, settled(execution, subjects, target), verdict);
    if (hardware->out_of_reach)
        return REJECT(verdict, REASON_NO_DEVICE, "%s; use --device cpu", hardware->out_of_reach);
    if (hardware->hiding_variable)
        return REJECT(verdict, REASON_NO_DEVICE,
                      "%s hides every GPU; unset it, or use --device cpu",
                      hardware->hiding_variable);
    return REJECT(verdict, REASON_NO_DEVICE,
                  "the amdgpu driver shows no GPU here; use --device cpu, or see `fixture doctor`");
}

/* A GPU that fits and cannot be used explains more than one that does not fit. */
static bool place_on_gpu(Hardware *hardware, Execution *execution, const Subjects *subjects,
                         Verdict *verdict)
{
    bool one_fits = false;
    for (size_t i = 0; i < hardware->gpus.count; i++) {
        const Gpu *const gpu = &hardware->gpus.items[i];
        const char *const override = override_for(gpu, execution->check);
        if (override && !override_processor(&execution->arena, override))
            return REJECT(verdict, REASON_NO_DEVICE,
                          "the runtime would refuse " OVERRIDE_VARIABLE
                          "=%s; write three numbers, such as 10.3.0 for gfx1030",
                          override);
        Target target = gpu_target(gpu, execution);
        Verdict misfit = {0};
        if (fits_gpu(subjects, &target, &misfit)) {
            one_fits = true;
            *verdict = (Verdict){0};
            if (take_gpu(hardware, execution, gpu, settled(execution, subjects, target), verdict))
                return true;
        } else if (!one_fits && i == 0) {
            execution->placement = (Placement){.device = DEVICE_GPU, .target = target};
            *verdict = misfit;
        }
    }
    return false;
}

bool hardware_place(Hardware *hardware, Execution *execution, Verdict *verdict)
{
    AUTO(Subjects) subjects = {0};
    const DeviceChoice choice = hardware->options->device;
    if (!subjects_open(&subjects, execution, &verdict->error))
        return false;
    if (hardware->gpus.count == 0)
        return choice == DEVICE_GPU ? place_without_gpu(hardware, execution, &subjects, verdict)
                                    : place_on_cpu(execution, &subjects, verdict);
    if (place_on_gpu(hardware, execution, &subjects, verdict))
        return true;
    if (choice == DEVICE_GPU)
        return false;

    const Verdict on_gpu = *verdict;
    if (on_gpu.reason != REASON_WRONG_TARGET)
        log_line(hardware->options->logger, LOG_WARNING, "check %s takes the CPU device: %s",
                 execution->check->name, on_gpu.error.message);
    *verdict = (Verdict){0};
    return place_on_cpu(execution, &subjects, verdict) ||
           FAIL(&verdict->error, STATUS_UNABLE, "%s\nThe GPU cannot run it either: %s",
                verdict->error.message, on_gpu.error.message);
}
