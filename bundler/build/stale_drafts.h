/* What a build that was killed leaves behind. */
#pragma once

/* Removes a folder's drafts that nobody has written to for a day, as far as it can. */
void stale_drafts_remove(const char *folder);
