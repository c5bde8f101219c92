/* Which toolchain a command builds with: an image's, or this machine's. */
#pragma once

#include "build/build.h"
#include "cli/command.h"
#include "cli/transferring.h"
#include "image/image.h"

extern const Option option_image;
extern const Option option_in_image;
extern const Option option_pull;

/* For a Command's OPTIONS(...). */
#define IMAGING_OPTIONS &option_image, &option_in_image, &option_pull, TRANSFERRING_OPTIONS

/* Sets invocation->image, unless an earlier call has: from the options, else from the record that
 * is to be reproduced if there is one, else from the manifest. Nothing is fetched yet. */
MUST_CHECK bool imaging_choose(Invocation *invocation, const Manifest *manifest,
                               const Record *record, Error *error);

/* Gives a build its image, and opens it. One that only the record names is left alone where this
 * machine's install is the recorded one. */
MUST_CHECK bool imaging_prepare(Invocation *invocation, const Manifest *manifest,
                                const BuildRequest *request, BuildOptions *options, Error *error);

/* After a build that was not as recorded: if the toolchain is another one, sets the result's
 * "remedy" to this command with the right image. */
void imaging_advise(Invocation *invocation, const Manifest *manifest, const BuildRequest *request,
                    const BuildOptions *options);
/* Sets that remedy for an image that is known by other means. `why` is a sentence's first half. */
void imaging_suggest(Invocation *invocation, const char *why, const char *image);
