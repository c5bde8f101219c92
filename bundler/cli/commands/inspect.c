#include "base/path.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inspection/inspection.h"
#include "cli/trust.h"
#include "result/json.h"

static const Option option_kernel = {
    .name = "kernel",
    .value = "NAME",
    .help = "show a kernel's arguments and resources; NAME is its symbol, its name in the source "
            "or a shell pattern",
};
static const Option option_disassemble = {
    .name = "disassemble",
    .help = "show the kernels' instructions",
};
static const Option option_for = {
    .name = "for",
    .value = "TARGET",
    .help = "show only the code that fits TARGET, and exit with 1 if the file cannot run there",
};
static const Option option_index = {
    .name = "index",
    .value = "N",
    .help = "show only that code object among those that fit --for, counting from 0",
};
static const Option option_every_kernel = {
    .name = "all",
    .help = "list every kernel, not only the first 20 of each code object",
};
static const Option option_sha256 = {
    .name = "sha256",
    .help = "take digests even of more than 64 MB of code, as --json always does",
};

static bool inspect_binary(Inspection *inspection, const char *path, json_t *result, Error *error)
{
    AUTO(Container) container = {0};
    if (!container_open(&container, path, error))
        return false;
    json_set_text(result, "file", path);
    if (container.absence && inspection->target)
        LIST_ADD(inspection->invocation->arena, &inspection->obstacles,
                 arena_printf(inspection->invocation->arena, "%s holds no device code: %s", path,
                              container.absence));
    return inspection_add_container(inspection, &container, result, error);
}

/* A fixture may be a damaged file on purpose. */
static bool inspect_fixture(Inspection *inspection, const Bundle *bundle, json_t *row, Error *error)
{
    const char *const name = json_get_text(row, "path");
    AUTO(Mapping) mapping = {0};
    AUTO(Container) container = {0};
    if (!bundle_member(bundle, name))
        return true;
    if (!bundle->verified)
        json_set_text(row, "status", "unverified");
    if (!file_map(path_join(inspection->invocation->arena, bundle->tree, name), &mapping, error))
        return false;
    if (!is_container(mapping.bytes))
        return true;
    Error problem = {0};
    if (!container_read(&container, mapping.bytes, name, &problem)) {
        json_set_text(row, "problem", problem.message);
        return true;
    }
    return inspection_add_container(inspection, &container, row, error);
}

static bool inspect_bundle(Invocation *invocation, Inspection *inspection, const char *path,
                           Error *error)
{
    AUTO(Bundle) bundle = {0};
    if (!trust_open(invocation, path, OPEN_UNPACKED | OPEN_UNVERIFIED, &bundle, error))
        return false;
    json_set_text(invocation->result.details, "target", bundle.record.target);
    for (size_t i = 0; i < bundle.record.fixtures.count; i++)
        fixture_row_set_json(
            json_add_row(invocation->result.details, "fixtures"),
            row_of_bundled(invocation->arena, &bundle, bundle.record.fixtures.items[i]));
    for (size_t i = 0; i < bundle.members.count; i++) {
        json_t *const row = json_add_row(invocation->result.details, "files");
        json_set_text(row, "path", bundle.members.items[i].path);
        json_set_count(row, "size", bundle.members.items[i].content.size);
        json_set_text(row, "sha256", digest_text(bundle.members.items[i].content.digest).hex);
    }
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach(json_object_get(invocation->result.details, "fixtures"), i, row)
        if (!inspect_fixture(inspection, &bundle, row, error))
            return false;
    return true;
}

static void answer_for(Invocation *invocation, Inspection *inspection)
{
    Arena *const arena = invocation->arena;
    const TargetText target = target_text(*inspection->target);
    strings_sort_unique(&inspection->runnable);
    strings_sort_unique(&inspection->obstacles);
    if (inspection->runnable.count + inspection->obstacles.count == 0)
        LIST_ADD(arena, &inspection->obstacles, "none of its published fixtures holds device code");

    const bool runs = inspection->obstacles.count == 0;
    const char *const message =
        runs ? arena_printf(arena, "it can run on %s: it has code for %s", target.id,
                            strings_join(arena, inspection->runnable, " and for "))
             : arena_printf(arena, "it cannot run on %s: %s", target.id,
                            strings_join(arena, inspection->obstacles, "; "));
    json_object_set_new(
        invocation->result.details, "for",
        json_pack("{sssbso}", "target", target.id, "runs", runs, "message", json_text(message)));
    say(invocation, "%s\n", message);
    result_conclude(&invocation->result, runs ? STATUS_OK : STATUS_NO);
}

static bool refuse_kernel(const Inspection *inspection, const char *path, Error *error)
{
    if (inspection->near_kernel)
        return FAIL(error, STATUS_INVALID, "%s has no kernel \"%s\"; did you mean \"%s\"?", path,
                    inspection->kernel, inspection->near_kernel);
    return FAIL(
        error, STATUS_INVALID,
        "%s has no kernel \"%s\"; --all lists them, and a * in the name stands for any text", path,
        inspection->kernel);
}

static bool run(Invocation *invocation, Error *error)
{
    const char *const path = invocation->operands.items[0];
    const char *const wanted = option_value(invocation, &option_for);
    Target target = {0};
    uint64_t index = 0;
    Inspection inspection = {
        .invocation = invocation,
        .target = wanted ? &target : NULL,
        .index = option_given(invocation, &option_index) ? &index : NULL,
        .kernel = option_value(invocation, &option_kernel),
        .disassemble = option_given(invocation, &option_disassemble),
        .always_hash = invocation->json || option_given(invocation, &option_sha256),
        .disassembler = {invocation},
    };
    if ((wanted && !target_parse(wanted, &target, error)) ||
        !option_number(invocation, &option_index, 0, UINT32_MAX, &index, error))
        return false;
    if (inspection.index && !wanted)
        return FAIL(error, STATUS_INVALID,
                    "--index counts among the code objects that fit a "
                    "target; name that with --for");
    json_set_text(invocation->result.details, "kernel", inspection.kernel);

    /* Whoever names a key expects a bundle, and must not be shown another file as if it held. */
    const bool is_bundle =
        trust_arguments(invocation).count > 0 || string_equal(path, "-") || bundle_is_one(path);
    if (is_bundle ? !inspect_bundle(invocation, &inspection, path, error)
                  : !inspect_binary(&inspection, path, invocation->result.details, error))
        return false;
    if (inspection.kernel && inspection.kernels_found == 0 && inspection.obstacles.count == 0)
        return refuse_kernel(&inspection, path, error);

    const bool all = option_given(invocation, &option_every_kernel) || inspection.kernel ||
                     inspection.disassemble;
    if (!invocation->json && is_bundle)
        inspection_say_bundle(invocation, result_json(&invocation->result), all);
    else if (!invocation->json)
        inspection_say_container(invocation, invocation->result.details, all);
    if (wanted)
        answer_for(invocation, &inspection);
    return true;
}

const Command command_inspect = {
    .name = "inspect",
    .operands = "FILE",
    .summary = "show what a bundle, code object, program or library holds",
    .description =
        "Lists each code object with its target, code object version, size, digest and kernels. "
        "It runs nothing.\n\n"
        "A bundle is checked against the keys that you name. With none, it is shown as "
        "unverified.\n\n"
        "Instructions, and metadata beyond arguments and resources, come from ROCm's amd_comgr, "
        "which must know the target to disassemble its code.",
    .example = "fixture inspect fixtures/isa/saxpy.hsaco\n"
               "fixture inspect fixtures/isa/saxpy.hsaco --kernel saxpy --disassemble\n"
               "fixture inspect /opt/rocm/lib/librocsparse.so --for gfx942:xnack-",
    .options =
        OPTIONS(&option_kernel, &option_disassemble, &option_for, &option_index,
                &option_every_kernel, &option_sha256, &option_comgr_rocm, TRUST_OPTIONS_IF_ANY),
    .shows_own_result = true,
    .run = run,
};
