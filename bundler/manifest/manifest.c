#include "manifest/manifest.h"

const Fixture *manifest_fixture(const Manifest *manifest, const char *name)
{
    return map_get(&manifest->fixtures_by_name, name);
}

const Check *manifest_check(const Manifest *manifest, const char *name)
{
    return map_get(&manifest->checks_by_name, name);
}

bool fixture_is_staged(const Fixture *fixture)
{
    return fixture->kind == FIXTURE_PROGRAM || fixture->kind == FIXTURE_KERNEL ||
           fixture->kind == FIXTURE_COMMAND;
}
