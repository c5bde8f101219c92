#include "cli/outputs.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/build_options.h"
#include "rocm/install.h"

#include <string.h>
#include <strings.h>

/* The absolute name with all links followed, so that files yet to be written can be compared. */
static const char *real_name(Arena *arena, const char *path)
{
    const char *here = "/";
    const char *real = path;
    Error ignored;
    return path_resolve(arena, ".", &here, &ignored) &&
                   path_resolve_within(arena, "/", path_join(arena, here, path_follow(arena, path)),
                                       &real, &ignored)
               ? real
               : path;
}

static bool check_apart(NamedFile file, NamedFiles others, Error *error)
{
    AUTO(Arena) arena = {0};
    const bool exists = file_is_regular(file.path);
    const char *const real = real_name(&arena, file.path);
    for (size_t i = 0; i < others.count; i++) {
        const NamedFile other = others.items[i];
        if (exists ? file_is_same(file.path, other.path)
                   : string_equal(path_name(real), path_name(other.path)) &&
                         string_equal(real, real_name(&arena, other.path)))
            return FAIL(error, STATUS_INVALID,
                        "%s is %s, and may not also be %s; name another file", file.path, file.role,
                        other.role);
    }
    return true;
}

/* What a command that has no manifest, or a broken one, can still tell. */
static bool check_is_no_source(const char *path, Error *error)
{
    static const char *const suffixes[] = {".hip",  ".cu",  ".cuh", ".cl",  ".c",   ".cc",
                                           ".cpp",  ".cxx", ".h",   ".hh",  ".hpp", ".s",
                                           ".yaml", ".yml", ".inc", ".lock"};
    const char *const suffix = strrchr(path_name(path), '.');
    for (size_t i = 0; suffix && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i]) == 0 && file_is_regular(path))
            return FAIL(error, STATUS_INVALID,
                        "%s is a source, a manifest or a lock by its name, and those are never "
                        "overwritten; choose another path, or remove it first",
                        path);
    return true;
}

/* The first operand, and the files that options name for reading. */
static NamedFiles files_given(const Invocation *invocation)
{
    Arena *const arena = invocation->arena;
    const char *const role =
        arena_printf(arena, "written: %s reads that file", invocation->command->name);
    NamedFiles files = {0};
    if (invocation->operands.count > 0 && file_is_regular(invocation->operands.items[0]))
        LIST_ADD(arena, &files, (NamedFile){invocation->operands.items[0], role});
    for (size_t i = 0; i < invocation->given.count; i++) {
        const GivenOption given = invocation->given.items[i];
        const char *const value = given.option->value;
        if (!given.option->writes && (string_equal(value, "FILE") || string_equal(value, "KEY") ||
                                      string_equal(value, "PUB")))
            LIST_ADD(arena, &files, (NamedFile){given.value, role});
    }
    return files;
}

static bool output_check(const Invocation *invocation, const char **path, const char *role,
                         FileKind kind, Error *error)
{
    const NamedFile output = {path_follow(invocation->arena, *path), role};
    if (!draft_check_name(*path, error) || !overwrite_check(*path, kind, error) ||
        !check_apart(output, invocation->outputs, error) ||
        !check_apart(output, files_given(invocation), error) ||
        (kind == FILE_ORDINARY && !check_is_no_source(output.path, error)))
        return false;
    *path = output.path;
    return true;
}

bool output_claim(Invocation *invocation, const char **path, const char *role, FileKind kind,
                  Error *error)
{
    if (string_equal(*path, "-"))
        return FAIL(error, STATUS_INVALID,
                    "this is written to a file, not to standard output; name one in place of -");
    if (!output_check(invocation, path, role, kind, error))
        return false;
    LIST_ADD(invocation->arena, &invocation->outputs, (NamedFile){*path, role});
    return true;
}

const char *output_path(const Invocation *invocation, const char *role)
{
    for (size_t i = 0; i < invocation->outputs.count; i++)
        if (string_equal(invocation->outputs.items[i].role, role))
            return invocation->outputs.items[i].path;
    return NULL;
}

/* An output that is refused now loses its claim. */
static bool spare(Invocation *invocation, NamedFiles files, Error *error)
{
    const NamedFiles claimed = invocation->outputs;
    invocation->outputs = (NamedFiles){0};
    for (size_t i = 0; i < claimed.count; i++)
        if (check_apart(claimed.items[i], files, error))
            LIST_ADD(invocation->arena, &invocation->outputs, claimed.items[i]);
    return invocation->outputs.count == claimed.count;
}

static void add_file(Arena *arena, NamedFiles *files, const char *folder, const char *path,
                     const char *owner)
{
    LIST_ADD(
        arena, files,
        (NamedFile){path_join(arena, folder, path), arena_printf(arena, "%s of %s", path, owner)});
}

/* The sources that a fixture takes from the ROCm install or from a variable's folder. */
static NamedFiles outside_sources(const Invocation *invocation, const Manifest *manifest)
{
    Arena *const arena = invocation->arena;
    const char *const rocm = option_value(invocation, &option_rocm);
    NamedFiles files = {0};
    Install install = {0};
    Error ignored;
    for (size_t i = 0; i < manifest->fixtures.count; i++) {
        const Fixture *const fixture = manifest->fixtures.items[i];
        const Source *const source = &fixture->copy.source;
        const char *file = NULL;
        const bool found =
            source->base == SOURCE_ROCM
                ? (install.root || install_find(arena, rocm, &install, &ignored)) &&
                      install_file(arena, &install, source->path, &file, &ignored)
                : source->base == SOURCE_ENV &&
                      manifest_find_source(arena, manifest, fixture, NULL, &file, &ignored);
        if (found && path_resolve(arena, file, &file, &ignored))
            LIST_ADD(
                arena, &files,
                (NamedFile){file, arena_printf(arena, "%s of %s", source->label, manifest->file)});
    }
    return files;
}

static NamedFiles files_of(const Invocation *invocation, const Manifest *manifest)
{
    Arena *const arena = invocation->arena;
    Strings paths = manifest_carried_files(arena, manifest);
    for (size_t i = 0; i < manifest->fixtures.count; i++) {
        const Fixture *const fixture = manifest->fixtures.items[i];
        LIST_ADD(arena, &paths, fixture->path);
        if (fixture->copy.source.path && fixture->copy.source.base == SOURCE_ROOT)
            LIST_ADD(arena, &paths, fixture->copy.source.path);
    }
    NamedFiles files = outside_sources(invocation, manifest);
    for (size_t i = 0; i < paths.count; i++)
        add_file(arena, &files, manifest->root, paths.items[i], manifest->file);
    return files;
}

/* The manifest's reader keeps fixtures off the sources that it can see: those named in the root. */
bool outputs_check_fixtures(const Invocation *invocation, const Manifest *manifest, Error *error)
{
    Arena *const arena = invocation->arena;
    const NamedFiles sources = outside_sources(invocation, manifest);
    NamedFiles exposed = {0};
    for (size_t i = 0; i < sources.count; i++)
        if (path_is_within(sources.items[i].path, manifest->root))
            LIST_ADD(arena, &exposed, sources.items[i]);
    for (size_t i = 0; exposed.count > 0 && i < manifest->fixtures.count; i++) {
        const Fixture *const fixture = manifest->fixtures.items[i];
        const NamedFile output = {path_join(arena, manifest->root, fixture->path),
                                  arena_printf(arena, "the path of the fixture %s", fixture->name)};
        if (!check_apart(output, exposed, error))
            return FAIL_WITHIN_AT(error, fixture->position);
    }
    return true;
}

bool manifest_check_apart(const Invocation *invocation, const Manifest *manifest, NamedFile file,
                          Error *error)
{
    return check_apart(file, files_of(invocation, manifest), error);
}

bool output_check_late(const Invocation *invocation, const Manifest *manifest, const char **path,
                       const char *role, Error *error)
{
    return output_check(invocation, path, role, FILE_ORDINARY, error) &&
           manifest_check_apart(invocation, manifest, (NamedFile){*path, role}, error);
}

bool outputs_check_expected(const Invocation *invocation, const Manifest *manifest, Strings paths,
                            Error *error)
{
    static const char role[] = "an expected file to record";
    Arena *const arena = invocation->arena;
    Manifest without_checks = *manifest;
    without_checks.checks = (Checks){0};
    NamedFiles others = files_of(invocation, &without_checks);
    for (size_t i = 0; i < manifest->checks.count; i++) {
        const Check *const check = manifest->checks.items[i];
        for (size_t j = 0; j < check->inputs.count; j++)
            LIST_ADD(arena, &others,
                     (NamedFile){path_join(arena, manifest->root, check->inputs.items[j]),
                                 arena_printf(arena, "an input of the check %s", check->name)});
    }
    for (size_t i = 0; i < paths.count; i++) {
        const char *file = path_join(arena, manifest->root, paths.items[i]);
        if (!output_check(invocation, &file, role, FILE_ORDINARY, error) ||
            !check_apart((NamedFile){file, role}, others, error))
            return false;
    }
    return true;
}

bool outputs_spare_manifest(Invocation *invocation, const Manifest *manifest, const char *lock,
                            Error *error)
{
    if (invocation->outputs.count == 0)
        return true;
    NamedFiles files = files_of(invocation, manifest);
    LIST_ADD(invocation->arena, &files, (NamedFile){lock, "the manifest's lock"});
    return spare(invocation, files, error);
}

bool outputs_spare_bundle(Invocation *invocation, const Bundle *bundle, Error *error)
{
    Arena *const arena = invocation->arena;
    NamedFiles files = {0};
    add_file(arena, &files, bundle->tree, BUNDLE_INDEX_NAME, bundle->name);
    for (size_t i = 0; i < bundle->members.count; i++)
        add_file(arena, &files, bundle->tree, bundle->members.items[i].path, bundle->name);
    for (size_t i = 0; i < bundle->record.fixtures.count; i++) {
        const RecordFixture *const fixture = bundle->record.fixtures.items[i];
        add_file(arena, &files, bundle->tree, fixture->path, bundle->name);
        for (size_t j = 0; j < fixture->inputs.count; j++)
            add_file(arena, &files, bundle->tree, fixture->inputs.items[j].name, bundle->name);
    }
    return spare(invocation, files, error);
}
