#include "build/key_exposure.h"

#include "base/path.h"
#include "build/session.h"
#include "sandbox/view.h"

static bool install_shows(Arena *arena, const char *rocm, const Manifest *manifest,
                          const char *file)
{
    Install install = {0};
    Error ignored;
    if (!fixtures_any(manifest->fixtures, fixture_is_staged) ||
        !install_find(arena, rocm, &install, &ignored))
        return false;
    const Binds binds = install_binds(arena, &install);
    for (size_t i = 0; i < binds.count; i++)
        if (path_is_within(file, binds.items[i].source))
            return true;
    return false;
}

bool key_check_unexposed(Arena *arena, const char *key, const Manifest *manifest, const char *rocm,
                         ImageName image, Error *error)
{
    const char *file = NULL;
    if (!path_resolve(arena, key, &file, error))
        return false;
    if (sandbox_shows(file) || install_shows(arena, rocm, manifest, file))
        return FAIL(error, STATUS_INVALID,
                    "the signing key %s is in %s, which compilers can read; move it", file,
                    sandbox_shows(file) ? "a system folder" : "the ROCm install");
    const char *root = NULL;
    if (image.kind == IMAGE_ROOTFS && path_resolve(arena, image.path, &root, error) &&
        path_is_within(file, root))
        return FAIL(error, STATUS_INVALID,
                    "the signing key %s is in %s, where compilers run; move it", file, image.text);
    return true;
}
