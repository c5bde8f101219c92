#include "base/bom.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/comparison/comparison.h"
#include "cli/trust.h"
#include "result/json.h"

static const Option option_every_change = {
    .name = "all",
    .help = "list every change, not only the first 20 of each list",
};

static bool looks_like_json(const char *path)
{
    AUTO(Mapping) mapping = {0};
    Error ignored = {0};
    return file_map(path, &mapping, &ignored) &&
           bytes_start_with(bytes_without_bom(mapping.bytes), "{");
}

/* By its name or, since a lock may be saved under any, by its contents. */
static bool is_lock(const char *path)
{
    AUTO(Arena) arena = {0};
    Record record = {0};
    Error ignored = {0};
    return string_ends_with(path, ".lock") ||
           (looks_like_json(path) && record_read(&arena, path, &record, &ignored));
}

/* Under --key, what is no lock must be a bundle, however damaged. */
static bool is_bundle(const Invocation *invocation, const char *path)
{
    return bundle_is_one(path) ||
           (option_given(invocation, &option_public_key_if_any) && !is_lock(path));
}

static bool read_recorded(Invocation *invocation, const char *key, unsigned how, Bundle *bundle,
                          Recorded *side, Error *error)
{
    json_t *const described = json_object_get(invocation->result.details, key);
    side->record = &bundle->record;
    if (!is_bundle(invocation, side->path))
        return record_read(&bundle->arena, side->path, &bundle->record, error);
    if (!trust_read(invocation, side->path, how | OPEN_UNVERIFIED, bundle, error))
        return false;
    side->bundle = bundle;
    const BundleFacts facts = bundle_facts(invocation->arena, bundle);
    json_object_set_new(described, "bundle", bundle_facts_json(&facts));
    if (!bundle->verified)
        log_line(invocation->logger, LOG_NOTE, "%s is unverified, since no --key was given",
                 side->path);
    return true;
}

static bool diff_records(Invocation *invocation, Disassembler *disassembler, Error *error)
{
    Recorded a = {invocation->operands.items[0]};
    Recorded b = {invocation->operands.items[1]};
    const unsigned how = bundle_is_one(a.path) && bundle_is_one(b.path) ? OPEN_UNPACKED : 0;
    AUTO(Bundle) first = {0};
    AUTO(Bundle) second = {0};
    if (!read_recorded(invocation, "a", how, &first, &a, error) ||
        !read_recorded(invocation, "b", how, &second, &b, error))
        return false;
    comparison_add_records(disassembler, a, b, invocation->result.details);
    return true;
}

static bool diff_binaries(Invocation *invocation, Disassembler *disassembler, Error *error)
{
    Comparison comparison;
    if (!compare_files(invocation->arena, invocation->operands.items[0],
                       invocation->operands.items[1], &comparison, error))
        return false;
    comparison_add_binaries(disassembler, &comparison, invocation->result.details);
    return true;
}

static bool run(Invocation *invocation, Error *error)
{
    const char *const a = invocation->operands.items[0];
    const char *const b = invocation->operands.items[1];
    AUTO(Fd) first = -1;
    AUTO(Fd) second = -1;
    if (!file_open(a, &first, NULL, error) || !file_open(b, &second, NULL, error))
        return false;
    json_object_set_new(invocation->result.details, "a", json_pack("{so}", "file", json_text(a)));
    json_object_set_new(invocation->result.details, "b", json_pack("{so}", "file", json_text(b)));

    /* Beside a record, any JSON is meant as a lock, and reading it will say what is wrong. */
    const bool a_recorded = is_bundle(invocation, a) || is_lock(a);
    const bool b_recorded = is_bundle(invocation, b) || is_lock(b);
    const bool recorded = a_recorded || b_recorded;
    if (a_recorded != b_recorded && !looks_like_json(a_recorded ? b : a))
        return FAIL(error, STATUS_INVALID,
                    "%s is a bundle or a lock, and %s is neither; compare two of those, or two "
                    "binaries",
                    a_recorded ? a : b, a_recorded ? b : a);

    Disassembler disassembler = {invocation};
    if (!(recorded ? diff_records : diff_binaries)(invocation, &disassembler, error))
        return false;
    comparison_say(invocation, invocation->result.details,
                   option_given(invocation, &option_every_change));
    if (!json_is_true(json_object_get(invocation->result.details, "same")))
        result_conclude(&invocation->result, STATUS_NO);
    return true;
}

const Command command_diff = {
    .name = "diff",
    .operands = "A B",
    .summary = "say why two bundles, locks or binaries differ",
    .description =
        "Goes from bundles or locks down to their fixtures, and from binaries down to their code "
        "objects, ELF sections and kernels, with the first differing instructions where ROCm's "
        "amd_comgr knows the target. It tells when only the cuid, an embedded path or debug "
        "information differs. A bundle can be compared with a lock.\n\n"
        "It exits with 0 if the two are the same, and with 1 if they differ in any way.",
    .example = "fixture diff published.tar.zst rebuilt.tar.zst --key ci.pub\n"
               "fixture diff old/saxpy.hsaco fixtures/isa/saxpy.hsaco",
    .options = OPTIONS(&option_every_change, &option_comgr_rocm, &option_public_key_if_any),
    .shows_own_result = true,
    .run = run,
};
