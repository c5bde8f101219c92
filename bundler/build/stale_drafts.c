#include "build/stale_drafts.h"

#include "base/folder.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A younger one may belong to a build that is running, here or on another machine. */
enum { ABANDONED_SECONDS = 24 * 60 * 60 };

void stale_drafts_remove(const char *folder)
{
    AUTO(Arena) arena = {0};
    const Strings drafts = folder_match(&arena, folder, ".fixture-draft-??????");
    for (size_t i = 0; i < drafts.count; i++) {
        struct stat status;
        if (lstat(drafts.items[i], &status) == 0 &&
            status.st_mtime < time(NULL) - ABANDONED_SECONDS)
            unlink(drafts.items[i]);
    }
}
