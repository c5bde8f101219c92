/* What all the jobs of one build share. Once it is open, any thread may read it. */
#pragma once

#include "build/build.h"
#include "rocm/toolchain.h"

#include <pthread.h>
#include <stdatomic.h>

/* Start it as `{0}`, and do not move it. */
typedef struct {
    Arena *arena; /* for results; borrowed, as the next three are */
    const Manifest *manifest;
    const BuildOptions *options;
    const BuildRequest *request;

    const char *cache; /* NULL if this build may not use one */
    atomic_bool cache_refused;
    Memo memo;
    Map outputs; /* every Fixture of the manifest, by its path */

    /* These are set only if something is staged. For commands alone, there may be no hipcc. */
    Install install;
    Toolchain toolchain;
    pthread_mutex_t sought_lock;
    Map sought;       /* from a name in the toolchain to whether it exists */
    bool identifying; /* `identifier` is to be joined */
    pthread_t identifier;
} BuildSession;
void BuildSession_cleanup(BuildSession *session);

/* Set the first four members, then call this. It finds the toolchain and holds it to the manifest's
 * `toolchain` block, so that a wrong one stops the build before anything is made. */
MUST_CHECK bool build_session_open(BuildSession *session, Error *error);

/* The first of the toolchain's names that exists, or that does not; NULL if none. Fixtures ask
 * about much the same names, so each is looked for once. */
const char *build_session_first_file(BuildSession *session, Strings names, bool existing);

/* A record of this build, with no fixture and no toolchain in it. */
Record build_session_record(const BuildSession *session);

bool fixture_is_compiled(const Fixture *fixture);
bool fixture_is_command(const Fixture *fixture);
bool fixture_uses_install(const Fixture *fixture);
bool fixtures_any(Fixtures fixtures, bool (*holds)(const Fixture *));
