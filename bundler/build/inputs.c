#include "build/inputs.h"

#include "base/path.h"
#include "build/undeclared.h"

/* A folder may have ten thousand files, and its walk has shown that they lie in the root. */
static bool hash_input(const Job *job, const char *path, Content *content, Error *error)
{
    AUTO(Arena) arena = {0};
    const Manifest *const manifest = job->session->manifest;
    const char *file = path_join(&arena, manifest->root, path);
    return (map_has(&manifest->found, path) ||
            manifest_find_file(&arena, manifest, path, &file, error)) &&
           memo_digest(job->session->memo, file, content, error);
}

bool inputs_plan(Job *job, Error *error)
{
    AUTO(Arena) arena = {0};
    const Fixture *const fixture = job->fixture;
    Strings paths = {0};
    strings_add_all(&arena, &paths, fixture->inputs);
    /* A linker, like a program that is run, opens the libraries that a library needs. */
    const Fixtures read[] = {fixture->reads, fixtures_linked_libraries(&arena, fixture->reads)};
    for (size_t i = 0; i < COUNT_OF(read); i++)
        for (size_t j = 0; j < read[i].count; j++)
            LIST_ADD(&arena, &paths, read[i].items[j]->path);
    strings_sort_unique(&paths);
    for (size_t i = 0; i < paths.count; i++) {
        RecordFile input = {.name = paths.items[i]};
        if (!hash_input(job, input.name, &input.content, error))
            return false;
        LIST_ADD(job->arena, &job->made->inputs, input);
    }
    return true;
}

bool inputs_stage(const Job *job, const char *output, Stage *stage, Error *error)
{
    const BuildSession *const session = job->session;
    const StageOptions options = {
        .root = session->manifest->root,
        .mount = session->manifest->mount,
        .isolated = session->options->isolated,
    };
    if (!stage_open(stage, options, error))
        return false;

    const RecordFiles inputs = job->made->inputs;
    for (size_t i = 0; i < inputs.count; i++) {
        /* The order of creation decides inode numbers, and the order in which folders list. */
        const RecordFile *const input = &inputs.items[job->perturbed ? inputs.count - 1 - i : i];
        Content staged = {0};
        if (!manifest_check_no_key(session->manifest, input->name, error) ||
            !stage_copy(stage, input->name, &staged, error) ||
            !input_check_unchanged(input->name, input->content, staged, error))
            return false;
    }
    return stage_expect(stage, output, error);
}

/* Where the root itself is at the mount, the compiler sees all of it, and not a copy. */
static bool check_reading(const Job *job, Strings read, Error *error)
{
    AUTO(Arena) arena = {0};
    const RecordFiles inputs = job->made->inputs;
    for (size_t i = 0; i < inputs.count; i++) {
        Content now = {0};
        if (!hash_input(job, inputs.items[i].name, &now, error) ||
            !input_check_unchanged(inputs.items[i].name, inputs.items[i].content, now, error))
            return false;
    }
    /* A command may well have written the headers that it compiled. */
    const Strings undeclared =
        fixture_is_compiled(job->fixture) ? undeclared_among(&arena, job, read) : (Strings){0};
    return undeclared.count == 0 ||
           FAIL(error, STATUS_NO, "%s", undeclared_text(&arena, job, undeclared));
}

bool inputs_settle(const Job *job, Stage *stage, Moment started, Compilation *compilation,
                   Product *product, Error *error)
{
    if ((stage->claim.in_place && !check_reading(job, compilation->read, error)) ||
        (compilation->ran_clang &&
         !toolchain_lookups(&product->arena, job->session->toolchain, stage, started,
                            &product->lookups, &compilation->used, error)))
        return false;
    product->used = tool_files_copy(job->arena, compilation->used);
    return true;
}
