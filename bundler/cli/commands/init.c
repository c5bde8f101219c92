#include "base/draft.h"
#include "base/path.h"
#include "base/quote.h"
#include "check/device.h"
#include "cli/commands.h"
#include "codeobj/target.h"

#include <sys/stat.h>

static const char kernel_text[] =
    "#include <hip/hip_runtime.h>\n"
    "\n"
    "extern \"C\" __global__ void saxpy(float a, const float *x, float *y, int n)\n"
    "{\n"
    "    const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < n)\n"
    "        y[i] = a * x[i] + y[i];\n"
    "}\n";

static const char manifest_head[] = "# `man fixture-manifest` describes every key.\n"
                                    "schema: 1\n"
                                    "name: saxpy\n";

static const char manifest_body[] =
    "sanitize: true  # on the CPU, also look for races, missing waits and uninitialized values\n"
    "\n"
    "fixtures:\n"
    "  saxpy:\n"
    "    path: fixtures/isa/saxpy.hsaco\n"
    "    about: y = a * x + y, in single precision\n"
    "    kernel: {source: kernels/saxpy.hip}\n"
    "\n"
    "checks:\n"
    "  computes:\n"
    "    launch:\n"
    "      object: saxpy\n"
    "      kernel: saxpy\n"
    "      grid: [4]     # workgroups\n"
    "      block: [256]  # work-items in each\n"
    "      args:\n"
    "        - {f32: 2.0}\n"
    "        - {buffer: x, type: f32, count: 1024, random: 1}\n"
    "        - {buffer: y, type: f32, count: 1024, random: 2}\n"
    "        - {i32: 1024}\n"
    "    expect:\n"
    "      buffers:\n"
    "        # Of 2 * x + y, as a CPU computes it.\n"
    "        y: {sha256: 7d7827a65be6937916c2131c5947e75a9fb0ad7e255e6a692e5455ec3f1c76ca}\n";

static const Option option_first_target = {
    .name = "target",
    .value = "TARGET",
    .help = "the target to write into the manifest; else this machine's GPU, else gfx90a",
};

static bool choose_target(const Invocation *invocation, Target *target, Error *error)
{
    const char *const given = option_value(invocation, &option_first_target);
    if (given)
        return target_parse(given, target, error) || FAIL_WITHIN(error, "--target");

    const Gpus gpus = gpus_find(invocation->arena);
    const bool found = gpus.count > 0 && processor_named(gpus.items[0].processor);
    const char *const chosen = found ? gpus.items[0].processor : "gfx90a";
    log_line(invocation->logger, LOG_NOTE,
             "no --target was given, so the manifest has %s, %s; edit \"target\" for another",
             chosen, found ? "this machine's GPU" : "which the CPU device runs");
    return target_parse(chosen, target, error);
}

static bool write_new(const char *path, const char *text, Error *error)
{
    AUTO(Draft) draft = {0};
    return draft_open(&draft, path, MODE_FILE, error) &&
           draft_write(&draft, bytes_of_string(text), error) && draft_commit_new(&draft, error);
}

static bool run(Invocation *invocation, Error *error)
{
    Arena *const arena = invocation->arena;
    const char *const folder = invocation->operands.count > 0 ? invocation->operands.items[0] : ".";
    const char *const manifest = path_join(arena, folder, "fixture.yaml");
    const char *const kernel = path_join(arena, folder, "kernels/saxpy.hip");
    struct stat status;
    const char *const taken = lstat(manifest, &status) == 0 ? manifest
                              : lstat(kernel, &status) == 0 ? kernel
                                                            : NULL;
    if (!*folder)
        return FAIL(error, STATUS_INVALID, "the folder's name is empty");
    if (taken)
        return FAIL(error, STATUS_INVALID,
                    "%s exists, and init never overwrites; name another folder", taken);

    Target target = {0};
    if (!choose_target(invocation, &target, error))
        return false;
    const char *const text = arena_printf(arena, "%starget: %s\n%s", manifest_head,
                                          target_text(target).id, manifest_body);
    if (!write_new(kernel, kernel_text, error) || !write_new(manifest, text, error))
        return false;

    json_set_text(invocation->result.details, "manifest", manifest);
    json_set_text(invocation->result.details, "kernel", kernel);
    json_set_text(invocation->result.details, "target", target_text(target).id);
    say(invocation,
        "Wrote %s and %s. For a signed bundle that has been rerun:\n\n"
        "    fixture keygen me\n"
        "    fixture pack %s --key me.key -o saxpy.tar.zst\n"
        "    fixture verify saxpy.tar.zst --key me.pub\n",
        manifest, kernel, quote_shell(arena, manifest));
    return true;
}

const Command command_init = {
    .name = "init",
    .operands = "[FOLDER]",
    .summary = "write a small manifest and kernel to start from",
    .description =
        "Writes fixture.yaml and kernels/saxpy.hip into FOLDER, or else here, and prints "
        "the three commands that turn them into a verified bundle. It never overwrites a "
        "file. Without --target it says which target it chose.",
    .example = "fixture init --target gfx90a\n"
               "fixture keygen me\n"
               "fixture pack fixture.yaml --key me.key -o saxpy.tar.zst\n"
               "fixture verify saxpy.tar.zst --key me.pub",
    .options = OPTIONS(&option_first_target),
    .shows_own_result = true,
    .run = run,
};
