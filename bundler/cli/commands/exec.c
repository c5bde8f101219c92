#include "check/exec.h"
#include "cli/commands.h"

static const Option option_device_target = {
    .name = "target",
    .value = "T",
    .help = "the GPU that the CPU device is to be: gfx90a, gfx942 or gfx950, with any features",
    .required = true,
};

static bool run(Invocation *invocation, Error *error)
{
    Target target;
    if (!target_parse(option_value(invocation, &option_device_target), &target, error))
        return FAIL_WITHIN(error, "--target");
    return exec_on_cpu(target, invocation->operands, invocation->logger,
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
        "needs a library that is absent; or if it exits with 0 while a kernel is unfinished.",
    .example = "fixture exec --target gfx90a -- ./vector_add 1024",
    .options = OPTIONS(&option_device_target),
    .runs_program = true,
    .run = run,
};
