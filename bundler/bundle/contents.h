/* What a bundle that has been read offers to a build or to its checks. */
#pragma once

#include "bundle/bundle.h"
#include "manifest/manifest.h"

/* Parses its manifest under the recorded target. The root is its tree, if it has one. A stranger
 * wrote it, so it may read only the variables that the options allow. */
MUST_CHECK bool bundle_load_manifest(Arena *arena, const Bundle *bundle, ManifestOptions options,
                                     const Manifest **manifest, Error *error);

/* Whether it was unpacked, and has a file at that path now. */
bool bundle_tree_has(const Bundle *bundle, const char *path);
/* The names of the fixtures that its tree lacks; none if it was not unpacked. */
Strings bundle_absent_fixtures(Arena *arena, const Bundle *bundle, const Manifest *manifest);
