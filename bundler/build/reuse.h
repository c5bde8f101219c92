/* Whether a planned fixture need be made at all, and why. */
#pragma once

#include "build/builder.h"

/* If what the plan gives is known and at hand, returns NULL and sets the product's content,
 * `used` and lookups. Its bytes are then in its draft, or if that is not open, at the fixture's
 * path already. Otherwise returns the reason to make it, as half a sentence. */
const char *reuse_find(Job *job, Product *product);

/* Teaches the cache a job whose output is at its path. `is_new` if it was really made. A cache that
 * cannot be written costs one warning. */
void reuse_remember(const Job *job, const Product *product, bool is_new);
