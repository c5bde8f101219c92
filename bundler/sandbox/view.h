/* What an isolated command sees, as bubblewrap's options. */
#pragma once

#include "sandbox/sandbox.h"

MUST_CHECK bool view_describe(Arena *arena, const Stage *stage, Binds binds, Strings *options,
                              Error *error);
