/* A `gemm` check: kernels of a Tensile object, judged by a product that the host computes. */
#include "base/draft.h"
#include "base/text.h"
#include "check/arrays.h"
#include "check/gemm/choice.h"
#include "check/gemm/problem.h"
#include "check/kinds.h"

#include <string.h>
#include <sys/param.h>

/* The kernels of one form share a problem, whose files are named for the first of them. */
static size_t first_of_form(const GemmChoice *choice, size_t index)
{
    size_t first = 0;
    while (!gemm_forms_equal(&choice->calls.items[first].form, &choice->calls.items[index].form))
        first++;
    return first;
}

static SideFile problem_file(Execution *execution, size_t first, const char *name)
{
    return launcher_job_side_file(execution,
                                  arena_printf(&execution->arena, "problem-%zu-%s", first, name));
}

static bool write_problem(Execution *execution, const GemmForm *form, size_t first, Error *error)
{
    const GemmCheck *const gemm = &execution->check->gemm;
    AUTO(GemmProblem) problem = {0};
    if (!gemm_problem_make(&problem, gemm, form, error))
        return false;
    for (Tensor tensor = TENSOR_A; tensor < TENSOR_COUNT; tensor++) {
        const Bytes bytes = {problem.tensors[tensor],
                             layout_size(gemm_answer_layout(gemm, form, tensor))};
        if (bytes.data && !file_write(problem_file(execution, first, tensor_name(tensor)).path,
                                      bytes, MODE_FILE, error))
            return false;
    }
    const Bytes start = {problem.start, layout_size(gemm_layout(gemm, form, TENSOR_D))};
    return !start.data ||
           file_write(problem_file(execution, first, "start").path, start, MODE_FILE, error);
}

static bool plan_steps(Execution *execution, const GemmChoice *choice, Plan *plan, Error *error)
{
    for (size_t i = 0; i < choice->calls.count; i++) {
        const GemmCall *const call = &choice->calls.items[i];
        const size_t first = first_of_form(choice, i);
        if (first == i && !write_problem(execution, &call->form, first, error))
            return false;
        PlanBuffer *const buffers = call->step.buffers.items;
        for (Tensor tensor = TENSOR_A; tensor < TENSOR_COUNT; tensor++)
            *(buffers[tensor].output ? &buffers[tensor].expected : &buffers[tensor].file) =
                problem_file(execution, first, tensor_name(tensor)).inside;
        if (call->form.result == GEMM_ADDS)
            buffers[TENSOR_D].file = problem_file(execution, first, "start").inside;
        LIST_ADD(&execution->arena, &plan->steps, call->step);
        log_line(execution->options->logger, LOG_DETAIL, "%s: call %s; %s", execution->check->name,
                 call->step.kernel, call->text);
    }
    return true;
}

static bool run_steps(Execution *execution, LauncherJob *job, Verdict *verdict)
{
    if (launcher_job_run(execution, job, verdict))
        return true;
    const size_t done = job->marks.size;
    const size_t count = job->plan.steps.count;
    if (done < count && (done > 0 || execution->dispatches > 0))
        error_set(&verdict->error, STATUS_NO, "%s\nIt stopped in kernel %zu of %zu: %s",
                  verdict->error.message, done + 1, count, job->plan.steps.items[done].kernel);
    return false;
}

/* The elements alone, without the gaps between them. */
static Bytes without_gaps(Arena *arena, Layout layout, Bytes stored)
{
    const size_t column_size = (size_t)layout.rows * layout.type->size;
    const size_t columns = (size_t)layout.batch * layout.columns;
    uint8_t *const dense = arena_allocate(arena, columns, column_size);
    for (uint32_t i = 0; i < columns; i++) {
        Bytes column = {0};
        if (bytes_slice(stored, layout_column(layout, i / layout.columns, i % layout.columns),
                        column_size, &column))
            memcpy(dense + i * column_size, column.data, column_size);
    }
    return (Bytes){dense, columns * column_size};
}

/* Adds to `message` how an output differs, if it does. */
static bool explain_output(Execution *execution, const GemmChoice *choice, size_t index,
                           Tensor tensor, Text *message, Verdict *verdict)
{
    const GemmCheck *const gemm = &execution->check->gemm;
    const Layout layout = gemm_answer_layout(gemm, &choice->calls.items[index].form, tensor);
    const SideFile answer =
        problem_file(execution, first_of_form(choice, index), tensor_name(tensor));
    Arena *const arena = &execution->arena;
    AUTO(Mapping) actual = {0};
    AUTO(Mapping) expected = {0};
    if (!layout.type)
        return true;
    if (!launcher_job_output(execution, tensor, &actual, verdict) ||
        !file_map(answer.path, &expected, &verdict->error))
        return false;
    if (bytes_equal(actual.bytes, expected.bytes))
        return true;
    const Bytes found = without_gaps(arena, layout, actual.bytes);
    const Bytes wanted = without_gaps(arena, layout, expected.bytes);
    const Extents shape = {(uint64_t[]){layout.batch, layout.columns, layout.rows}, 3};
    array_keep(execution, tensor_name(tensor), (Array){layout.type, &shape, found});
    array_keep(execution, arena_printf(arena, "%s-expected", tensor_name(tensor)),
               (Array){layout.type, &shape, wanted});
    const char *const difference =
        elements_difference(arena, found, wanted,
                            (ElementComparison){layout.type, .rows = gemm->m,
                                                .columns = gemm->batch > 1 ? gemm->n : 0});
    text_printf(message, "%s%s\n", tensor == TENSOR_E ? "in E, " : "",
                difference ? difference
                           : "it wrote between the columns, or a zero of another sign");
    return true;
}

static bool reject_products(Execution *execution, const GemmChoice *choice, Strings wrong,
                            size_t first, Verdict *verdict)
{
    enum { NAMES_SHOWN = 8 };
    Text message = text_new(&execution->arena);
    if (choice->calls.count > 1)
        text_printf(&message, "%zu of %zu kernels gave a wrong product; in the first, ",
                    wrong.count, choice->calls.count);
    else
        text_add(&message, "the kernel's product is not the host's: ");
    if (!explain_output(execution, choice, first, TENSOR_D, &message, verdict) ||
        !explain_output(execution, choice, first, TENSOR_E, &message, verdict))
        return false;
    wrong.count = MIN(wrong.count, NAMES_SHOWN);
    return REJECT(verdict, REASON_OUTPUT, "%skernel %s", message.data,
                  strings_join(&execution->arena, wrong, "\nkernel "));
}

/* "e4m3 by e5m2 to f16", or NULL for plain f32. */
static const char *types_text(Arena *arena, const GemmForm *form)
{
    if (form->a != form->b)
        return arena_printf(arena, "%s by %s to %s", form->a->name, form->b->name, form->c->name);
    if (form->a != form->c)
        return arena_printf(arena, "%s to %s", form->a->name, form->c->name);
    return string_equal(form->a->name, "f32") ? NULL : form->a->name;
}

/* "bf16, bias, alpha vector, ReLU": what the kernels had between them, beyond plain f32. */
static const char *features_text(Arena *arena, const GemmChoice *choice)
{
    Strings all = {0};
    for (size_t i = 0; i < choice->calls.count; i++) {
        const GemmForm *const form = &choice->calls.items[i].form;
        const char *const features[] = {
            types_text(arena, form),
            form->factor_scales == SCALES_SINGLE ? "scales of A and B" : NULL,
            form->factor_scales == SCALES_VECTORS ? "scale vectors of A and B" : NULL,
            form->scales_c_and_d ? "scales of C and D" : NULL,
            form->bias ? "bias" : NULL,
            form->scaled ? "alpha vector" : NULL,
            form->rectified ? "ReLU" : NULL,
            form->result == GEMM_SPLITS ? "split sums" : NULL,
        };
        for (size_t j = 0; j < COUNT_OF(features); j++)
            if (features[j] && !strings_contain(all, features[j]))
                LIST_ADD(arena, &all, features[j]);
    }
    return all.count > 0 ? arena_printf(arena, "; %s", strings_join(arena, all, ", ")) : "";
}

static const char *proof_text(Arena *arena, const GemmCheck *gemm, const GemmChoice *choice)
{
    const size_t count = choice->calls.count;
    Text text = text_new(arena);
    text_printf(&text, "%s gave the host's product exactly (%s, %u x %u x %u",
                count_text(arena, count, "kernel"), gemm->transpose, gemm->m, gemm->n, gemm->k);
    if (gemm->batch > 1)
        text_printf(&text, ", a batch of %u", gemm->batch);
    text_printf(&text, "%s)", features_text(arena, choice));
    if (choice->passed_over > 0)
        text_printf(&text,
                    "; %zu with split sums or arrays of addresses run only where \"kernel\" "
                    "leaves no plain one",
                    choice->passed_over);
    else if (count < gemm->count && gemm->count != UINT32_MAX)
        text_add(&text, "; no more fit");
    return text.data;
}

static bool judge_products(Execution *execution, const LauncherJob *job, const GemmChoice *choice,
                           Verdict *verdict)
{
    Strings wrong = {0};
    size_t first_wrong = 0;
    for (size_t i = 0; i < choice->calls.count; i++) {
        const char *const kernel = choice->calls.items[i].step.kernel;
        const bool agrees = job->marks.data[i] == STEP_AGREES;
        log_line(execution->options->logger, LOG_DETAIL, "%s: %s %s", execution->check->name,
                 agrees ? "exact" : "wrong", kernel);
        if (!agrees && wrong.count == 0)
            first_wrong = i;
        if (!agrees)
            LIST_ADD(&execution->arena, &wrong, kernel);
    }
    if (wrong.count > 0)
        return reject_products(execution, choice, wrong, first_wrong, verdict);
    execution->proof = proof_text(&execution->arena, &execution->check->gemm, choice);
    return true;
}

bool gemm_check_execute(Execution *execution, Verdict *verdict)
{
    const GemmCheck *const gemm = &execution->check->gemm;
    AUTO(LauncherJob) job = {0};
    GemmChoice choice;
    if (!gemm_within_limits(gemm, &verdict->error))
        return REJECT_AS(verdict, REASON_UNSUPPORTED);
    return launcher_job_open(&job, execution, verdict) &&
           gemm_choose(&execution->arena, gemm, &job, &choice, verdict) &&
           plan_steps(execution, &choice, &job.plan, &verdict->error) &&
           run_steps(execution, &job, verdict) && judge_products(execution, &job, &choice, verdict);
}
