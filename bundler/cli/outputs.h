/* The one rule for every file that a command is told to write. It may not be a key, a lock or a
 * source, nor a file that the command reads, builds or writes otherwise. A refusal is
 * STATUS_INVALID, and comes before the work. */
#pragma once

#include "base/overwrite.h"
#include "bundle/bundle.h"
#include "cli/command.h"
#include "manifest/manifest.h"

/* Announces an output. `*path` becomes the name to write, with MODE_OUTPUT: that of a link's
 * target. `role` names it in messages, such as "--output". */
MUST_CHECK bool output_claim(Invocation *invocation, const char **path, const char *role,
                             FileKind kind, Error *error);

/* The whole rule, for an output whose name is known only during the work. It claims nothing, and
 * any thread may call it. */
MUST_CHECK bool output_check_late(const Invocation *invocation, const Manifest *manifest,
                                  const char **path, const char *role, Error *error);
/* The rule for expected files that are to be written, by their paths in the root: the manifest may
 * declare them, but as nothing else. */
MUST_CHECK bool outputs_check_expected(const Invocation *invocation, const Manifest *manifest,
                                       Strings paths, Error *error);

/* Keeps the outputs that were claimed off a manifest's lock, and off all that it reads and writes.
 * building_load does this. */
MUST_CHECK bool outputs_spare_manifest(Invocation *invocation, const Manifest *manifest,
                                       const char *lock, Error *error);
/* The same for the files of a bundle that was unpacked into a folder of the user's. */
MUST_CHECK bool outputs_spare_bundle(Invocation *invocation, const Bundle *bundle, Error *error);

/* Fails if a fixture's path is a source that the manifest reaches by another way than its root. */
MUST_CHECK bool outputs_check_fixtures(const Invocation *invocation, const Manifest *manifest,
                                       Error *error);

/* The name to write for the output with this role. NULL if there is none, or it was refused. */
const char *output_path(const Invocation *invocation, const char *role);

/* Fails if `file` is, by any name, one that the manifest reads or writes. */
MUST_CHECK bool manifest_check_apart(const Invocation *invocation, const Manifest *manifest,
                                     NamedFile file, Error *error);
