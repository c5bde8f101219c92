#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/device.h"
#include "cli/building.h"
#include "cli/commands.h"
#include "codeobj/comgr.h"
#include "rocm/requirement.h"
#include "rocm/tensile.h"
#include "softgpu/event_log.h"

static const Option option_wanted_target = {
    .name = "target",
    .value = "TARGET",
    .help = "try the toolchain on this target, and fail if it cannot build it",
};

PRINTF_LIKE(3, 4)
static void show(const Invocation *invocation, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(invocation, "%-12s%s\n", label, arena_vprintf(invocation->arena, format, arguments));
    va_end(arguments);
}

typedef enum { GAP_LIMITS, GAP_BLOCKS } Weight;

/* `message` says what is missing and what to do about it. */
static void note_gap(Invocation *invocation, const char *about, Weight weight, const char *message)
{
    json_t *const gap = json_add_row(invocation->result.details, "gaps");
    json_set_text(gap, "about", about);
    json_set_text(gap, "message", message);
    json_object_set_new(gap, "blocking", json_boolean(weight == GAP_BLOCKS));
    if (weight == GAP_BLOCKS)
        result_conclude(&invocation->result, STATUS_UNABLE);
    show(invocation, about, "%s",
         weight == GAP_BLOCKS ? "not usable (see below)" : "none (see below)");
}

static json_t *add_section(Invocation *invocation, const char *key)
{
    json_t *const section = allocated(json_object());
    json_object_set_new(invocation->result.details, key, section);
    return section;
}

static bool examine_sandbox(Invocation *invocation)
{
    Error error = {0};
    const char *version = NULL;
    const bool works = sandbox_probe(invocation->arena, &version, &error);
    json_t *const section = add_section(invocation, "sandbox");
    json_object_set_new(section, "works", json_boolean(works));
    if (works) {
        json_set_text(section, "version", version);
        show(invocation, "sandbox", "works (%s)", version);
    } else {
        const bool needed = !option_given(invocation, &option_no_sandbox);
        note_gap(invocation, "sandbox", needed ? GAP_BLOCKS : GAP_LIMITS, error.message);
    }
    return works;
}

static bool examine_install(Invocation *invocation, Install *install)
{
    Error error = {0};
    if (!install_find(invocation->arena, option_value(invocation, &option_rocm), install, &error)) {
        note_gap(invocation, "install", GAP_BLOCKS, error.message);
        return false;
    }
    json_t *const section = add_section(invocation, "install");
    json_set_text(section, "root", install->root);
    json_set_text(section, "layout", install_layout_name(install->layout));
    json_set_text(section, "found_by", install->found_by);
    show(invocation, "install", "%s (%s layout, found by %s)", install->root,
         install_layout_name(install->layout), install->found_by);
    return true;
}

static void show_targets(Invocation *invocation, const char *label, const char *verb,
                         Strings targets)
{
    enum { ON_A_LINE = 10 };
    for (size_t i = 0; i < targets.count; i += ON_A_LINE) {
        const size_t left = targets.count - i;
        const Strings line = {targets.items + i, left < ON_A_LINE ? left : ON_A_LINE};
        show(invocation, i == 0 ? label : "", "%s%s", i == 0 ? verb : "",
             strings_join(invocation->arena, line, " "));
    }
}

static bool describe_toolchain(Invocation *invocation, const Install *install, Toolchain toolchain,
                               Strings *processors, Error *error)
{
    Arena *const arena = invocation->arena;
    const ToolchainIdentity *identity = NULL;
    if (!toolchain_identify(toolchain, &identity, error) ||
        !toolchain_processors(arena, toolchain, processors, error))
        return false;

    const char *const clang = path_join(arena, install->root, identity->clang);
    json_t *const section = add_section(invocation, "toolchain");
    json_set_text(section, "hipcc", install->hipcc);
    json_set_text(section, "hip_version", identity->hip_version);
    json_set_text(section, "clang", clang);
    json_set_text(section, "clang_version", identity->clang_version);
    json_object_set_new(section, "targets", json_texts(*processors));
    show(invocation, "hipcc", "%s (HIP %s)", install->hipcc, identity->hip_version);
    show(invocation, "clang", "%s (clang %s)", clang, identity->clang_version);
    for (size_t i = 0; i < identity->programs.count; i++) {
        const ToolFile *const program = &identity->programs.items[i];
        const DigestText digest = digest_text(program->content.digest);
        json_t *const row = json_add_row(section, "programs");
        json_set_text(row, "name", program->name);
        json_set_text(row, "sha256", digest.hex);
        log_line(invocation->logger, LOG_DETAIL, "%s  %s", digest.hex, program->name);
    }

    show_targets(invocation, "targets", "", *processors);
    return true;
}

/* `target` may be NULL. A real compile finds what no listing does, such as missing headers. */
static void examine_toolchain(Invocation *invocation, const Install *install, const char *target,
                              bool isolated)
{
    AUTO(Memo) memo = memo_open(NULL);
    AUTO(Toolchain) toolchain = NULL;
    const ToolchainOptions options = {.install = install, .memo = memo, .isolated = isolated};
    Strings processors = {0};
    Error error = {0};
    if (!toolchain_open(options, &toolchain, &error) ||
        !describe_toolchain(invocation, install, toolchain, &processors, &error)) {
        note_gap(invocation, "hipcc", GAP_BLOCKS, error.message);
        return;
    }

    if (!target)
        target = processors.count == 0 || strings_contain(processors, "gfx90a")
                     ? "gfx90a"
                     : processors.items[0];
    if (toolchain_require_program(toolchain, target, &error))
        show(invocation, "compiling", "works (tried for %s)", target);
    else
        note_gap(invocation, "compiling", GAP_BLOCKS, error.message);
}

static void examine_tensile(Invocation *invocation, const Install *install, const char *library)
{
    Arena *const arena = invocation->arena;
    const TensileSurvey survey = tensile_survey(arena, install, library);
    json_t *const row = json_add_row(invocation->result.details, "libraries");
    json_set_text(row, "name", library);
    json_object_set_new(row, "folders", json_texts(survey.folders));
    json_object_set_new(row, "targets", json_texts(survey.processors));
    if (survey.processors.count > 0)
        show(invocation, library, "%s (%s)", strings_join(arena, survey.folders, ", "),
             strings_join(arena, survey.processors, " "));
    else if (survey.named)
        note_gap(invocation, library, GAP_LIMITS,
                 arena_printf(arena,
                              "%s names %s, which holds no TensileLibrary*.co file; correct it or "
                              "unset it",
                              survey.variable, survey.named));
    else
        note_gap(invocation, library, GAP_LIMITS,
                 arena_printf(arena,
                              "only `tensile` fixtures need its Tensile library; install %s, or "
                              "name its library folder in %s",
                              survey.title, survey.variable));
}

static void examine_comgr(Invocation *invocation, const Install *install)
{
    Comgr comgr = {0};
    Error error = {0};
    if (!comgr_open(invocation->arena, install ? install->library_folders : (Strings){0}, &comgr,
                    &error)) {
        note_gap(invocation, "amd_comgr", GAP_LIMITS, error.message);
        return;
    }
    json_t *const section = add_section(invocation, "comgr");
    json_set_text(section, "path", comgr.path);
    json_set_text(section, "version", comgr.version);
    json_object_set_new(section, "targets", json_texts(comgr.processors));
    show(invocation, "amd_comgr", "%s (version %s)", comgr.path, comgr.version);
}

static Strings cpu_targets(Arena *arena)
{
    const Strings all = processor_names(arena);
    Strings targets = {0};
    for (size_t i = 0; i < all.count; i++) {
        Verdict verdict = {0};
        Target wanted, device;
        if (target_parse_isa(all.items[i], &wanted) && cpu_device_for(wanted, &device, &verdict) &&
            target_equal(wanted, device))
            LIST_ADD(arena, &targets, all.items[i]);
    }
    return targets;
}

static void examine_cpu(Invocation *invocation)
{
    Error error = {0};
    const char *path = NULL;
    if (!cpu_device_folder(invocation->arena, &path, &error) ||
        !path_of_installed(invocation->arena, DEVICE_LIBRARY_FOLDER "/" DEVICE_LIBRARY_PREFIX "5",
                           &path, &error)) {
        note_gap(invocation, "cpu", GAP_BLOCKS,
                 arena_printf(invocation->arena, "%s; install fixture again", error.message));
        return;
    }
    const Strings targets = cpu_targets(invocation->arena);
    json_t *const row = json_add_row(invocation->result.details, "devices");
    json_set_text(row, "device", "cpu");
    json_object_set_new(row, "targets", json_texts(targets));
    show_targets(invocation, "cpu", "runs ", targets);
}

static void examine_gpus(Invocation *invocation)
{
    const Gpus gpus = gpus_find(invocation->arena);
    const char *const out_of_reach = gpus_out_of_reach(invocation->arena);
    if (gpus.count == 0 && out_of_reach)
        note_gap(invocation, "gpu", GAP_LIMITS, out_of_reach);
    else if (gpus.count == 0)
        note_gap(invocation, "gpu", GAP_LIMITS,
                 "the amdgpu driver shows no GPU, so checks run on the CPU device, and those that "
                 "need a GPU do not run; if there is one, load the driver, and give a container "
                 "/dev/kfd and /dev/dri");
    for (size_t i = 0; i < gpus.count; i++) {
        const Gpu *const gpu = &gpus.items[i];
        json_t *const row = json_add_row(invocation->result.details, "devices");
        json_set_text(row, "device", "gpu");
        json_object_set_new(row, "targets", json_pack("[o]", json_text(gpu->processor)));
        json_set_count(row, "node", gpu->node);
        json_set_count(row, "chip_id", gpu->chip_id);
        json_set_count(row, "cu_count", gpu->compute_units);
        show(invocation, "gpu", "%s (node %u, chip %x, %u CUs)", gpu->processor, gpu->node,
             gpu->chip_id, gpu->compute_units);
        if (gpu->obstacle)
            note_gap(invocation, "gpu access", GAP_LIMITS, gpu->obstacle);
    }
}

static void conclude(const Invocation *invocation)
{
    const json_t *const gaps = json_object_get(invocation->result.details, "gaps");
    for (size_t i = 0; i < json_array_size(gaps); i++) {
        const json_t *const gap = json_array_get(gaps, i);
        say(invocation, "%s%s: %s\n", i == 0 ? "\n" : "", json_get_text(gap, "about"),
            json_get_text(gap, "message"));
    }
    say(invocation, "\n%s\n",
        result_status(&invocation->result) == STATUS_OK
            ? "This machine can build fixtures, and verify and rerun bundles."
            : "This machine lacks something that building or rerunning needs. Verifying a bundle "
              "needs no ROCm.");
}

static bool run(Invocation *invocation, Error *error)
{
    const char *const wanted = option_value(invocation, &option_wanted_target);
    Target target = {0};
    if (wanted && !target_parse(wanted, &target, error))
        return false;
    json_object_set_new(invocation->result.details, "gaps", json_array());

    const bool isolated =
        examine_sandbox(invocation) && !option_given(invocation, &option_no_sandbox);
    Install found;
    const Install *const install = examine_install(invocation, &found) ? &found : NULL;
    if (install)
        examine_toolchain(invocation, install, wanted ? target_text(target).id : NULL, isolated);
    examine_tensile(invocation, install, "hipblaslt");
    examine_tensile(invocation, install, "rocblas");
    examine_comgr(invocation, install);
    examine_cpu(invocation);
    examine_gpus(invocation);
    if (!interrupt_check(error))
        return false;
    conclude(invocation);
    return true;
}

const Command command_doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "show the toolchain, libraries, sandbox and devices here",
    .description =
        "Shows the ROCm install that would be used, the clang that its hipcc really runs, the "
        "targets that it can build, the Tensile libraries, the sandbox and the devices, and says "
        "what to do about each gap. It compiles one small program as a trial. With --verbose it "
        "lists the toolchain's programs with their digests.\n\n"
        "It exits with 4 if the toolchain, the sandbox or the CPU device does not work. A missing "
        "GPU, Tensile library or amd_comgr limits what can be done, and is no failure.",
    .example = "fixture doctor\n"
               "fixture doctor --rocm /opt/rocm --target gfx950",
    .options = OPTIONS(&option_rocm, &option_wanted_target, &option_no_sandbox),
    .shows_own_result = true,
    .run = run,
};
