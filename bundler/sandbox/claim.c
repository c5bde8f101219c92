#include "sandbox/claim.h"

#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"

#include <fcntl.h>
#include <unistd.h>

/* Tells what a killed run left in the mount from files that are someone else's. */
static const char marker[] = ".fixture-stage";

void Claim_cleanup(Claim *claim)
{
    if (!claim->mount)
        return;
    if (!claim->in_place)
        folder_clear(claim->mount);
    if (claim->made)
        rmdir(claim->mount);
    Fd_cleanup(&claim->lock);
    *claim = (Claim){0};
}

static bool take_empty(const char *mount, Error *error)
{
    AUTO(Arena) arena = {0};
    Strings names = {0};
    if (!folder_list(&arena, mount, &names, error))
        return false;
    if (strings_contain(names, marker))
        folder_clear(mount);
    else if (names.count > 0)
        return FAIL(error, STATUS_UNABLE, "it holds other files, such as %s", names.items[0]);

    AUTO(Fd) fd =
        open(path_join(&arena, mount, marker), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 || FAIL_ERRNO(error, STATUS_UNABLE, "cannot write in it");
}

bool claim_mount(Claim *claim, const char *mount, const char *root, Error *error)
{
    AUTO(Fd) lock = -1;
    bool made = false;
    const bool locked = folder_lock(mount, LOCK_EXCLUSIVE, &lock, &made, error);
    const bool in_place = locked && folder_is_at(lock, root);
    if (!locked || (!in_place && !take_empty(mount, error)))
        return FAIL(
            error, STATUS_UNABLE,
            "--no-sandbox cannot use the mount %s: %s. Move the root to %s, or make that an "
            "empty folder that you can write",
            mount, error->message, mount);
    *claim = (Claim){.mount = mount, .lock = lock, .in_place = in_place, .made = made};
    lock = -1;
    return true;
}
