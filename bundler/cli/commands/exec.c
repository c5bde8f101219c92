#include "check/exec.h"
#include "cli/checking.h"
#include "cli/commands.h"

static const Option option_device_target = {
    .name = "target",
    .value = "T",
    .help = "the GPU that the CPU device is to be, such as gfx90a, with any features",
    .required = true,
};

static const Option option_compute_units = {
    .name = "compute-units",
    .value = "N",
    .help = "how many compute units the device reports (default 32)",
};

static bool run(Invocation *invocation, Error *error)
{
    DeviceSettings settings = {.sanitize = option_given(invocation, &option_sanitize)};
    uint64_t units = 0;
    if (!target_parse(option_value(invocation, &option_device_target), &settings.target, error))
        return FAIL_WITHIN(error, "--target");
    if (!option_number(invocation, &option_compute_units, 1, DEVICE_COMPUTE_UNIT_LIMIT, &units,
                       error))
        return false;
    settings.compute_units = (uint32_t)units;
    return exec_on_cpu(settings, invocation->operands, invocation->logger,
                       &invocation->program_status, error);
}

const Command command_exec = {
    .name = "exec",
    .operands = "PROGRAM [ARGUMENT...]",
    .summary = "run any HIP program on the CPU device",
    .description =
        "Runs an unmodified HIP program, or a script that starts some, with its kernels executed "
        "on the CPU. It is not sandboxed: it keeps your terminal, folder and environment.\n\n"
        "The status is the program's own. It is 125 if the program, or one that it starts, has no "
        "code for the target or uses an instruction or a HIP call that the device lacks; if it "
        "needs a library that is absent; or if it exits with 0 while a kernel is unfinished. Under "
        "--sanitize the findings go to standard error, and turn a status of 0 into 66.",
    .example = "fixture exec --target gfx90a -- ./vector_add 1024\n"
               "fixture exec --target gfx942 --sanitize --compute-units 304 -- ./reduce",
    .options = OPTIONS(&option_device_target, &option_sanitize, &option_compute_units),
    .runs_program = true,
    .run = run,
};
