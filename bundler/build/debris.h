/* What a build that was killed leaves behind. */
#pragma once

/* Removes a folder's drafts that nobody has written to for a day, as far as it can. */
void debris_sweep(const char *folder);
