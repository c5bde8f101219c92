/* Without namespaces, the mount is a real folder that one command at a time may use. */
#pragma once

#include "base/file.h"

/* Start it as `{0}`. Clean-up leaves the folder as it was found. */
typedef struct {
    const char *mount; /* borrowed; NULL while nothing is claimed */
    Fd lock;
    bool in_place; /* the root itself is at the mount, so its files are the user's own */
    bool made;
} Claim;
void Claim_cleanup(Claim *claim);

/* Waits for other claims, also those of other processes. */
MUST_CHECK bool claim_mount(Claim *claim, const char *mount, const char *root, Error *error);
