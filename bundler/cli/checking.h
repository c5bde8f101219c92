/* What `test` and `verify` share: the options that choose a device, and running the checks. */
#pragma once

#include "check/check.h"
#include "cli/command.h"

extern const Option option_device;
extern const Option option_only;
extern const Option option_skip;
extern const Option option_sanitize;
extern const Option option_keep;
extern const Option option_wrap;
extern const Option option_wrap_output;
extern const Option option_memory_limit;

/* For a Command's OPTIONS(...). */
#define CHECKING_OPTIONS                                                                           \
    &option_device, &option_only, &option_skip, &option_sanitize, &option_keep, &option_wrap,      \
        &option_wrap_output, &option_memory_limit

/* Whether the user said --device none. */
bool checking_is_off(const Invocation *invocation);

/* What --only and --skip ask for. */
TagFilter checking_tags(const Invocation *invocation);

typedef struct {
    const Manifest *manifest;
    const char *root; /* the tree that holds the manifest's files; absolute, links resolved */
    Checks checks;
    Strings record; /* the expected files to write */
    /* Names of fixtures that are absent, or that differ. A check that needs one is not run, and
     * its message quotes `remedy`: the command line that recreates them, or NULL. */
    Strings missing;
    const char *remedy;
} CheckingRequest;

/* Fills `checks`: those that the operands after the first name, or else all, and of them those of
 * --shard. Tags come after that, so a check that they leave out has a row in its own shard. */
MUST_CHECK bool checking_select(Invocation *invocation, CheckingRequest *request, Error *error);

/* Runs the checks, and adds their rows to the result. A check
 * runs only on fixtures that have the digests that the result gives. It heeds
 * CHECKING_OPTIONS, --rocm, --no-sandbox and -j, where the command has them. It fails only
 * for a wrong option, an incomplete install or an interruption. */
MUST_CHECK bool checking_run(Invocation *invocation, const CheckingRequest *request, Error *error);
