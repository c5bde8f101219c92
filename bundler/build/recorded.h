/* Whether the install that a build would use is the one that a record was made with. */
#pragma once

#include "build/build.h"

/* It compares, by digest, all that the requested fixtures of `request->expected` took from their
 * install, and builds nothing. An install that is absent or broken is another one. */
bool install_is_recorded(const Manifest *manifest, const BuildOptions *options,
                         const BuildRequest *request);
