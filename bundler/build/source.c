#include "build/source.h"

bool source_plan(Job *job, const char *path, const char *name, RecordFiles *files, Error *error)
{
    job->source = (KnownFile){.path = path, .since = job->began};
    if (!memo_digest(job->session->memo, path, &job->source.content, error))
        return false;
    LIST_ADD(job->arena, files, (RecordFile){name, job->source.content});
    return true;
}

bool source_plan_declared(Job *job, Error *error)
{
    const Source *const source = &job->fixture->copy.source;
    const char *path = NULL;
    if (source->base == SOURCE_ROCM) {
        const BuildOptions *const options = job->session->options;
        Install install = {0};
        if (!install_find_in(job->arena, &options->system, options->rocm, &install, error) ||
            !install_file(job->arena, &install, source->path, &path, error))
            return FAIL_WITHIN_AT(error, source->position);
    } else if (!manifest_find_source(job->arena, job->session->manifest, job->fixture, NULL, &path,
                                     error)) {
        return false;
    }
    RecordFiles *const files =
        source->base == SOURCE_ROOT ? &job->made->inputs : &job->made->outside;
    return source_plan(job, path, source->label, files, error);
}

bool source_copy(const Job *job, Product *product, Error *error)
{
    return product_clone(product, job->source, job->logger, error) &&
           input_check_unchanged(job->source.path, job->source.content, product->content, error);
}

static bool extract_code(const Job *job, const Container *container, const DeviceCode *code,
                         Product *product, Error *error)
{
    Content after = {0};
    return product_extract(product, container, code, job->logger, error) &&
           memo_digest(job->session->memo, job->source.path, &after, error) &&
           input_check_unchanged(job->source.path, job->source.content, after, error);
}

bool source_extract(const Job *job, const uint64_t *index, Product *product, Error *error)
{
    AUTO(Container) container = {0};
    Target target = {0};
    DeviceCode code = {0};
    if (!target_parse(job->fixture->targets.items[0], &target, error) ||
        !container_open(&container, job->source.path, error) ||
        !container_select(&container, target, index, &code, error))
        return false;
    const bool is_whole_file = !code.bundle && code.size == job->source.content.size;
    return is_whole_file ? source_copy(job, product, error)
                         : extract_code(job, &container, &code, product, error);
}
