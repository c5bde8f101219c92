/* Adding a signature to a bundle. The Statement, and so the bundle's id, stays as it is. */
#pragma once

#include "bundle/bundle.h"

typedef struct {
    const char *input;
    Trust trust; /* which the input must meet */
    const SigningKey *key;
    bool replace;       /* drop the signatures that it had */
    const char *output; /* may be the input */
    mode_t mode;        /* of the output, before the umask */
    const Logger *logger;
} SignRequest;

/* The output gets its name only once all of the input has held. `bundle` describes it, without the
 * manifest's text; its signers are the new key and the trusted ones that remain. */
MUST_CHECK bool bundle_sign(const SignRequest *request, Bundle *bundle, Error *error);
