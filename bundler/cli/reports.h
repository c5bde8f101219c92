/* The files that --junit and --summary name. */
#pragma once

#include "cli/command.h"

/* Before the command runs: refuses a name whose file must not be written to. */
MUST_CHECK bool reports_claim(Invocation *invocation, Error *error);
/* After it, whatever came of it. */
MUST_CHECK bool reports_write(const Invocation *invocation, Error *error);
