/* Key texts and passphrases: small, kept in one place, and wiped. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#include <stddef.h>

enum { SECRET_LIMIT = 16 * 1024 };

/* Start it as `{0}`. */
typedef struct {
    uint8_t data[SECRET_LIMIT];
    size_t size;
} Secret;
void Secret_cleanup(Secret *secret);

/* From now on OpenSSL wipes all that it frees: its decoders leave copies of a key's text behind.
 * This has an effect only before OpenSSL is first used. */
void secret_wipe_what_openssl_frees(void);

MUST_CHECK bool secret_from_file(Secret *secret, const char *path, Error *error);
/* A variable that is unset or empty is an error. */
MUST_CHECK bool secret_from_variable(Secret *secret, const char *name, Error *error);
/* Wipes a variable, which /proc would still show after unsetenv alone, and unsets it. */
void secret_forget_variable(const char *name);

/* Whether a person can be asked: we are in a terminal's foreground, and not in CI. */
bool secret_can_ask(void);
/* Reads one line without echo. It yields to Ctrl-C, and gives up after a minute. */
MUST_CHECK bool secret_ask(Secret *secret, const char *prompt, Error *error);
