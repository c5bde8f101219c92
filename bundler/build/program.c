/* `program`: a host program or library, as hipcc writes it. */
#include "build/compile.h"

static bool plan(Job *job, Error *error)
{
    job->made->mode = MODE_PROGRAM;
    return compile_plan(job, error);
}

static bool make(const Job *job, Product *product, Error *error)
{
    AUTO(Compiled) compiled = {0};
    return compile_run(job, &compiled, product, error) &&
           product_copy(product, compiled.file, error);
}

const Builder builder_program = {.keeping = KEEP_BYTES, .plan = plan, .make = make};
