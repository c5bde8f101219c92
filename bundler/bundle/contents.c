#include "bundle/contents.h"

#include "base/path.h"

bool bundle_load_manifest(Arena *arena, const Bundle *bundle, ManifestOptions options,
                          const Manifest **manifest, Error *error)
{
    options.target = bundle->record.retargeted ? bundle->record.target : NULL;
    options.defer_env = true;
    options.root = bundle->tree;
    return manifest_parse(arena, bundle->manifest_text, bundle->record.manifest, &options, manifest,
                          error);
}

bool bundle_tree_has(const Bundle *bundle, const char *path)
{
    AUTO(Arena) arena = {0};
    return bundle->tree && file_is_regular(path_join(&arena, bundle->tree, path));
}

Strings bundle_absent_fixtures(Arena *arena, const Bundle *bundle, const Manifest *manifest)
{
    Strings names = {0};
    for (size_t i = 0; bundle->tree && i < manifest->fixtures.count; i++) {
        const Fixture *const fixture = manifest->fixtures.items[i];
        if (!bundle_tree_has(bundle, fixture->path))
            LIST_ADD(arena, &names, fixture->name);
    }
    return names;
}
