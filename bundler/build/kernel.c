/* `kernel`: the code object inside the offload bundle that `hipcc --genco` writes, or the one that
 * clang assembles and links. */
#include "build/compile.h"

static bool make(const Job *job, Product *product, Error *error)
{
    AUTO(Compiled) compiled = {0};
    Target target = {0};
    DeviceCode code = {0};
    return compile_run(job, &compiled, product, error) &&
           target_parse(job->fixture->targets.items[0], &target, error) &&
           container_select(&compiled.container, target, NULL, &code, error) &&
           product_extract(product, &compiled.container, &code, NULL, error);
}

const Builder builder_kernel = {.keeping = KEEP_BYTES, .plan = compile_plan, .make = make};
