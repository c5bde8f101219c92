#include "check/gemm/choice.h"

#include "base/interrupt.h"
#include "check/gemm/assertions.h"
#include "check/gemm/code.h"

#include <fnmatch.h>

typedef struct {
    Arena *arena;
    const GemmCheck *gemm;
    LauncherJob *job;
    GemmChoice *choice;

    size_t matching; /* of the pattern */
    /* The kernel that came nearest to fitting: the first that failed only by its sizes, if any. */
    const char *nearest;
    const char *why;
    bool only_by_sizes;
} Chooser;

/* An object may hold several types, of which the fixture names one; f32 stands in for that. */
static Strings candidates(Chooser *chooser)
{
    const GemmCheck *const gemm = chooser->gemm;
    const char *const type =
        chooser->job->fixture->tensile.type ? chooser->job->fixture->tensile.type : "SS";
    const Kernels kernels = chooser->job->kernels;
    Strings of_the_type = {0};
    Strings others = {0};
    for (size_t i = 0; i < kernels.count; i++) {
        const char *const name = kernels.items[i].name;
        if (fnmatch(gemm->kernel, name, 0) != 0)
            continue;
        chooser->matching++;
        if (!gemm_kernel_has_layout(name, gemm))
            continue;
        Strings *const list = gemm_kernel_has_type(name, type) ? &of_the_type : &others;
        LIST_ADD(chooser->arena, list, name);
    }
    return of_the_type.count > 0 ? of_the_type : others;
}

static bool fits(Chooser *chooser, const char *name, GemmKernel *kernel)
{
    AUTO(Arena) scratch = {0};
    const char *why =
        gemm_kernel_read(&scratch, name, chooser->job->object.target.processor, kernel);
    const bool readable = !why;
    if (readable) {
        kernel->form.padded = !assertions_fix_strides(&scratch, name);
        why = assertions_breach(&scratch, kernel, chooser->gemm);
    }
    if (why && (!chooser->nearest || readable > chooser->only_by_sizes)) {
        chooser->nearest = name;
        chooser->why = arena_string(chooser->arena, why);
        chooser->only_by_sizes = readable;
    }
    return !why;
}

static bool is_plain(const GemmKernel *kernel)
{
    return kernel->form.result == GEMM_STORES && !kernel->takes_arrays;
}

static bool add_call(Chooser *chooser, GemmKernel *kernel, bool beside_plain, Verdict *verdict)
{
    Signature signature;
    GemmCall call;
    if (!interrupt_check(&verdict->error) ||
        !launcher_job_signature(chooser->job, chooser->arena, kernel->name, &signature, verdict))
        return false;
    /* Manifests that name rocBLAS 5's object have always meant its plain kernels. */
    if (beside_plain && gemm_call_is_tensile5(&signature.metadata)) {
        chooser->choice->passed_over++;
        return true;
    }
    gemm_kernel_read_code(kernel, kernels_find(chooser->job->kernels, kernel->name)->code);
    if (!gemm_call_make(chooser->arena, chooser->gemm, kernel, &signature, &call, verdict))
        return false;
    LIST_ADD(chooser->arena, &chooser->choice->calls, call);
    return true;
}

static bool add_calls(Chooser *chooser, Strings names, bool plain, Verdict *verdict)
{
    const GemmChoice *const choice = chooser->choice;
    const bool beside_plain = choice->calls.count > 0;
    for (size_t i = 0; i < names.count && choice->calls.count < chooser->gemm->count; i++) {
        GemmKernel kernel;
        if (fits(chooser, names.items[i], &kernel) && is_plain(&kernel) == plain &&
            !add_call(chooser, &kernel, beside_plain, verdict))
            return false;
    }
    return true;
}

static bool reject_all(const Chooser *chooser, size_t count, Verdict *verdict)
{
    const GemmCheck *const gemm = chooser->gemm;
    const char *const path = chooser->job->fixture->path;
    if (chooser->matching == 0)
        return REJECT(verdict, REASON_UNSUPPORTED,
                      "no kernel of %s matches \"%s\"; `fixture inspect` lists them", path,
                      gemm->kernel);
    if (count == 0)
        return REJECT(verdict, REASON_UNSUPPORTED,
                      "no kernel of %s that matches \"%s\" is a Tensile GEMM of transpose %s", path,
                      gemm->kernel, gemm->transpose);
    return REJECT(
        verdict, REASON_UNSUPPORTED,
        "no kernel fits %u x %u x %u, of %zu with transpose %s; the nearest %s\nkernel %s", gemm->m,
        gemm->n, gemm->k, count, gemm->transpose, chooser->why, chooser->nearest);
}

bool gemm_choose(Arena *arena, const GemmCheck *gemm, LauncherJob *job, GemmChoice *choice,
                 Verdict *verdict)
{
    *choice = (GemmChoice){0};
    Chooser chooser = {arena, gemm, job, choice};
    const Strings names = candidates(&chooser);
    return add_calls(&chooser, names, true, verdict) &&
           add_calls(&chooser, names, false, verdict) &&
           (choice->calls.count > 0 || reject_all(&chooser, names.count, verdict));
}
