/* `file`: a copy. It is executable if its source is. */
#include "build/source.h"

#include <sys/stat.h>

static bool plan(Job *job, Error *error)
{
    struct stat status;
    if (!source_plan_declared(job, error))
        return false;
    if (stat(job->source.path, &status) == 0 && (status.st_mode & S_IXUSR))
        job->made->mode = MODE_PROGRAM;
    STRINGS_ADD(job->arena, &job->made->command, "file");
    return true;
}

const Builder builder_file = {.keeping = KEEP_NOTHING, .plan = plan, .make = source_copy};
