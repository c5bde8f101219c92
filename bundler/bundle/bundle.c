#include "bundle/bundle.h"

void Bundle_cleanup(Bundle *bundle)
{
    Scratch_cleanup(&bundle->scratch);
    Arena_cleanup(&bundle->arena);
    *bundle = (Bundle){0};
}

const Member *bundle_member(const Bundle *bundle, const char *path)
{
    return members_find(bundle->members, path);
}
