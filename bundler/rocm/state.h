/* For this part alone: what a Toolchain is. */
#pragma once

#include "base/map.h"
#include "rocm/probe.h"

#include <pthread.h>

/* Work that the first caller does, while the others wait for its result. */
typedef struct {
    pthread_mutex_t lock;
    bool tried;
    bool succeeded;
    Error error;
} Once;

struct ToolchainState {
    Arena arena;
    Tools tools;
    Once probing;
    Probe probe;
    Once identifying;
    ToolchainIdentity identity;
    pthread_mutex_t rivals_lock;
    Map rivals; /* from a file's name to the Strings that rivals_of gives for it */
};
