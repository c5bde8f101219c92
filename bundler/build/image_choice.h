/* Whether a build takes its toolchain from an image or from this machine, and from which image. */
#pragma once

#include "build/build.h"
#include "image/image.h"

/* The image to use where the user names none: that of the record to reproduce, if there is a
 * record, and else the manifest's. `bundled` says that the manifest came out of a bundle. */
MUST_CHECK bool image_choose(Arena *arena, const Manifest *manifest, const Record *record,
                             bool bundled, ImageName *name, Error *error);

/* Opens the image and points `options` at it. `*used` stays false for one that `only_if_needed`
 * spares, as this machine's install is the recorded one. Commands take one that is at hand. */
MUST_CHECK bool image_enter(ToolchainImage *image, bool only_if_needed, const Manifest *manifest,
                            const BuildRequest *request, BuildOptions *options, bool *used,
                            Error *error);

/* Whether an image that nobody asked for can serve: it opens, and the options leave room for it.
 * `image` may be NULL. */
bool image_is_at_hand(ToolchainImage *image, const BuildOptions *options);

/* Whether a build had the toolchain of `request->expected`, by its image or by its install. */
bool toolchain_is_recorded(const Manifest *manifest, const BuildOptions *options,
                           const BuildRequest *request);
