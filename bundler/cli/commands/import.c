#include "cli/building.h"
#include "cli/commands.h"
#include "runarea/runarea.h"

static const Option option_checkout = {
    .name = "root",
    .value = "CHECKOUT",
    .help = "the top folder of the repository that the run was made from",
    .required = true,
};

static void add_artifact(Invocation *invocation, const RunArea *area, size_t index)
{
    const RunAreaArtifact *const artifact = &area->artifacts.items[index];
    const DigestText digest = digest_text(artifact->sha256);
    json_t *const row = json_add_row(invocation->result.details, "fixtures");
    json_set_text(row, "name", artifact->fixture);
    json_set_text(row, "path", area->manifest->fixtures.items[index]->path);
    json_object_set_new(row, "expected_sha256", json_text(artifact->published ? digest.hex : NULL));
    json_set_text(row, "irreproducible", artifact->irreproducible);
    if (artifact->published && artifact->irreproducible)
        log_line(invocation->logger, LOG_NOTE, "%s: %s", artifact->fixture,
                 artifact->irreproducible);
}

static bool run(Invocation *invocation, Error *error)
{
    RunArea area = {0};
    if (!run_area_load(invocation->arena, invocation->operands.items[0],
                       option_value(invocation, &option_checkout),
                       option_value(invocation, &option_target), invocation->logger, &area, error))
        return false;

    json_set_text(invocation->result.details, "manifest", area.text);
    json_set_text(invocation->result.details, "container_image", area.container_image);
    json_set_text(invocation->result.details, "commit", area.commit);
    for (size_t i = 0; i < area.artifacts.count; i++)
        add_artifact(invocation, &area, i);
    say(invocation, "%s", area.text);
    return true;
}

const Command command_import = {
    .name = "import",
    .operands = "ENV.JSON",
    .summary = "print the manifest for a published run area",
    .description = "Reads the shell lines of a run area's env.json as data, and prints a manifest "
                   "that makes the same files, with the published digests and the path at which CI "
                   "had its checkout. Save it in the checkout's top folder.\n\n"
                   "No line is ever executed, and one of an unknown form is refused. "
                   "`fixture rebuild env.json` imports and rebuilds in one step.",
    .example = "fixture import env.json --root aorta > aorta/run.yaml",
    .options = OPTIONS(&option_checkout, &option_target),
    .shows_own_result = true,
    .run = run,
};
