/* The CPU device is built for this machine, and an image may lack a library that it needs. */
#pragma once

#include "check/linking.h"
#include "sandbox/command.h"

/* Shows a command this machine's copy of each such library, and of no other. */
MUST_CHECK bool lend_device_libraries(Arena *arena, const Linking *device, SandboxCommand *command,
                                      Verdict *verdict);
