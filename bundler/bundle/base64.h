/* Base64, with the standard alphabet and padding. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

char *base64_encode(Arena *arena, Bytes bytes);
/* Takes only the text that base64_encode would give, or the same in the URL-safe alphabet, as DSSE
 * demands. A NUL follows the bytes. */
MUST_CHECK bool base64_decode(Arena *arena, const char *text, Bytes *bytes);
