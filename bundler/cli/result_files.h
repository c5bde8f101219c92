/* The files that --junit and --summary name. */
#pragma once

#include "cli/command.h"

/* Before the command runs: refuses a name whose file must not be written to. */
MUST_CHECK bool result_files_claim(Invocation *invocation, Error *error);
/* After it, whatever came of it. */
MUST_CHECK bool result_files_write(const Invocation *invocation, Error *error);
