/* A `gemm` check: kernels of a Tensile object, judged by a product that the host computes. */
#include "base/draft.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "check/elements.h"
#include "check/gemm_problem.h"
#include "check/kinds.h"
#include "check/tensile_call.h"

#include <fnmatch.h>

/* The kernel that came nearest to fitting. */
typedef struct {
    size_t matching; /* of the pattern */
    size_t in_layout;
    const char *name;
    TensileFit fit;
    const char *why;
} NearMiss;

static bool reject_all(Trial *trial, Launching *launching, const NearMiss *miss, Verdict *verdict)
{
    const GemmCheck *const gemm = &trial->check->gemm;
    const char *const path = gemm->object->path;
    if (miss->matching == 0)
        return REJECT(verdict, REASON_UNSUPPORTED,
                      "no kernel of %s matches \"%s\"; `fixture inspect` lists them", path,
                      gemm->kernel);
    if (!miss->name)
        return REJECT(verdict, REASON_UNSUPPORTED,
                      "no kernel of %s that matches \"%s\" is a Tensile GEMM of transpose %s", path,
                      gemm->kernel, gemm->transpose);

    /* An argument tells more about an unknown convention than the kernel's name does. */
    Signature signature;
    if (miss->fit == TENSILE_OTHER_KIND &&
        (!launching_signature(launching, &trial->arena, miss->name, &signature, verdict) ||
         !tensile_call_is_known(&signature.metadata, verdict)))
        return false;
    return REJECT(verdict, REASON_UNSUPPORTED,
                  "no kernel fits %u x %u x %u in f32, of %zu with transpose %s; the nearest "
                  "%s\nkernel %s",
                  gemm->m, gemm->n, gemm->k, miss->in_layout, gemm->transpose, miss->why,
                  miss->name);
}

static bool add_step(Trial *trial, Launching *launching, const char *name, Tiling tiling,
                     Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    Signature signature;
    if (!interrupt_check(&verdict->error) ||
        !launching_signature(launching, arena, name, &signature, verdict) ||
        !tensile_call_is_known(&signature.metadata, verdict))
        return false;
    const PlanStep step = tensile_call_step(arena, &trial->check->gemm, tiling, &signature);
    LIST_ADD(arena, &launching->plan.steps, step);
    return true;
}

static bool plan_steps(Trial *trial, Launching *launching, Verdict *verdict)
{
    const GemmCheck *const gemm = &trial->check->gemm;
    NearMiss miss = {0};
    for (size_t i = 0; i < launching->kernels.count && launching->plan.steps.count < gemm->count;
         i++) {
        const char *const name = launching->kernels.items[i].name;
        if (fnmatch(gemm->kernel, name, 0) != 0)
            continue;
        miss.matching++;
        if (!tensile_name_has_layout(name, gemm))
            continue;
        miss.in_layout++;

        AUTO(Arena) scratch = {0};
        Tiling tiling = {0};
        const char *why = NULL;
        const TensileFit fit = tensile_name_fit(&scratch, name, gemm, &tiling, &why);
        if (fit == TENSILE_FITS && !add_step(trial, launching, name, tiling, verdict))
            return false;
        if (fit != TENSILE_FITS && (!miss.name || fit < miss.fit)) {
            miss.name = name;
            miss.fit = fit;
            miss.why = arena_string(&trial->arena, why);
        }
    }
    return launching->plan.steps.count > 0 || reject_all(trial, launching, &miss, verdict);
}

/* D starts as NaN for each kernel, so that an element which it leaves alone cannot pass. */
static bool plan_buffers(Trial *trial, Plan *plan, const GemmProblem *problem, Error *error)
{
    enum { NAN_BYTE = 0xFF };
    for (Matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        const Bytes bytes = gemm_problem_bytes(problem, &trial->check->gemm, matrix);
        const SideFile file =
            launching_side_file(trial, arena_printf(&trial->arena, "matrix-%c", "ABCD"[matrix]));
        if (!file_write(file.path, bytes, MODE_FILE, error))
            return false;
        const PlanBuffer input = {.size = bytes.size, .file = file.inside};
        const PlanBuffer output = {
            .size = bytes.size, .filler = NAN_BYTE, .output = true, .expected = file.inside};
        LIST_ADD(&trial->arena, &plan->buffers, matrix == MATRIX_D ? output : input);
    }
    return true;
}

static bool run_steps(Trial *trial, Launching *launching, Verdict *verdict)
{
    if (launching_run(trial, launching, verdict))
        return true;
    const size_t done = launching->marks.size;
    const size_t count = launching->plan.steps.count;
    if (done < count && (done > 0 || trial->dispatches > 0))
        error_set(&verdict->error, STATUS_NO, "%s\nIt stopped in kernel %zu of %zu: %s",
                  verdict->error.message, done + 1, count,
                  launching->plan.steps.items[done].kernel);
    return false;
}

static bool reject_products(Trial *trial, Strings wrong, size_t count, const GemmProblem *problem,
                            Verdict *verdict)
{
    enum { NAMES_SHOWN = 8 };
    static const ElementType f32 = {"f32", ELEMENT_FLOAT, 4, 24};
    Arena *const arena = &trial->arena;
    const GemmCheck *const gemm = &trial->check->gemm;
    AUTO(Mapping) actual = {0};
    if (!launching_output(trial, MATRIX_D, &actual, verdict))
        return false;
    const char *const difference =
        elements_difference(arena, actual.bytes, gemm_problem_bytes(problem, gemm, MATRIX_D),
                            (ElementComparison){.type = &f32, .rows = gemm->m});

    Text message = text_new(arena);
    if (count > 1)
        text_printf(&message, "%zu of %zu kernels gave a wrong product; in the first, ",
                    wrong.count, count);
    else
        text_add(&message, "the kernel's product is not the host's: ");
    text_add(&message, difference ? difference : "it changed between two readings");
    for (size_t i = 0; i < wrong.count && i < NAMES_SHOWN; i++)
        text_printf(&message, "\nkernel %s", wrong.items[i]);
    return REJECT(verdict, REASON_OUTPUT, "%s", message.data);
}

static bool judge_products(Trial *trial, const Launching *launching, const GemmProblem *problem,
                           Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    const GemmCheck *const gemm = &trial->check->gemm;
    const size_t count = launching->plan.steps.count;
    Strings wrong = {0};
    for (size_t i = 0; i < count; i++) {
        const char *const kernel = launching->plan.steps.items[i].kernel;
        const bool agrees = launching->marks.data[i] == STEP_AGREES;
        report(trial->options->reporter, REPORT_DETAIL, "%s: %s %s", trial->check->name,
               agrees ? "exact" : "wrong", kernel);
        if (!agrees)
            LIST_ADD(arena, &wrong, kernel);
    }
    if (wrong.count > 0)
        return reject_products(trial, wrong, count, problem, verdict);
    trial->proof =
        arena_printf(arena, "%s gave the host's product exactly (%s, %u x %u x %u)%s",
                     count_text(arena, count, "kernel"), gemm->transpose, gemm->m, gemm->n, gemm->k,
                     count < gemm->count && gemm->count != UINT32_MAX ? "; no more fit" : "");
    return true;
}

bool gemm_check_try(Trial *trial, Verdict *verdict)
{
    const GemmCheck *const gemm = &trial->check->gemm;
    AUTO(Launching) launching = {0};
    AUTO(GemmProblem) problem = {0};
    if (!gemm_within_limits(gemm, &verdict->error))
        return REJECT_AS(verdict, REASON_UNSUPPORTED);
    return launching_open(&launching, trial, gemm->object, verdict) &&
           plan_steps(trial, &launching, verdict) &&
           gemm_problem_make(&problem, gemm, &verdict->error) &&
           plan_buffers(trial, &launching.plan, &problem, &verdict->error) &&
           run_steps(trial, &launching, verdict) &&
           judge_products(trial, &launching, &problem, verdict);
}
