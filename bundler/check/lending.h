/* The CPU device is built for this machine, and an image may lack a library that it needs. */
#pragma once

#include "check/trial.h"

/* Shows an open trial this machine's copy of each such library, and of no other. */
MUST_CHECK bool lend_device_libraries(Trial *trial, Verdict *verdict);
