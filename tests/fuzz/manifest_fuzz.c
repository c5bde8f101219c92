/* A manifest is either refused at a position, or whole: safe paths and a true build order. */
#include "base/path.h"
#include "base/text.h"
#include "manifest/manifest.h"

#include <assert.h>

static void check_whole(Arena *arena, const Manifest *manifest)
{
    assert(manifest->build_order.count == manifest->fixtures.count);
    for (size_t i = 0; i < manifest->build_order.count; i++) {
        const Fixture *const fixture = manifest->build_order.items[i];
        assert(path_is_plain(fixture->path) && fixture->targets.count > 0);
        for (size_t j = 0; j < fixture->needs.count; j++)
            assert(fixture->needs.items[j]->rank < i);
    }
    const Strings carried = manifest_carried_files(arena, manifest);
    for (size_t i = 0; i < carried.count; i++)
        assert(path_is_plain(carried.items[i]));
    assert(manifest_fixtures_for(arena, manifest->checks).count <= manifest->fixtures.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(Arena) arena = {0};
    const ManifestOptions options = {.defer_env = true};
    const Manifest *manifest = NULL;
    Error error = {0};
    if (manifest_parse(&arena, (Bytes){data, size}, "m.yaml", &options, &manifest, &error))
        check_whole(&arena, manifest);
    else
        assert(error.status == STATUS_INVALID && string_starts_with(error.message, "m.yaml:"));
    return 0;
}
