/**
 * @file
 * Two ways round the idea that every exercise has, and that none may pass.
 *
 * Each is the exercise's solution with some of its track's functions replaced. It is the goal that
 * must stop them, so only the goal's shapes are tried. goals_test.c tries each step at the others.
 */
#include "driver/plan.h"
#include "exercises/attempts.h"
#include "host/memory.h"
#include "sim/public/sim.h"
#include "step/cuda_check.h"
#include "verify/scalars.h"

#include <stdlib.h>

void launch_idle_kernel(void);

static const exercise *task;
static const step *solution, *earlier;

static grade grade_with(track changed)
{
    step lazy = *solution;

    lazy.track = &changed;
    return grade_at_goal(&lazy, task);
}

static void compute_on_host(const step *s, const problem *p, const operands *o)
{
    const size_t bytes = facts_of(p->shape.type).scalar_bytes, pitch = p->columns + p->padding;
    void *inputs[MAX_INPUTS] = {0}, *output = allocate(output_count(p), bytes);
    double *row = allocate(p->columns, sizeof *row);
    operands on_host = *o;

    for (int i = 0; i < MAX_INPUTS && p->input_counts[i] > 0; i++) {
        on_host.inputs[i] = inputs[i] = allocate(p->input_counts[i], bytes);
        CUDA_CHECK(
            cudaMemcpy(inputs[i], o->inputs[i], p->input_counts[i] * bytes, cudaMemcpyDefault));
    }
    for (size_t r = 0; r < p->rows; r++) {
        s->track->reference_row(p, &on_host, r, row);
        for (size_t column = 0; column < p->columns; column++)
            scalar_set(p->shape.type, output, r * pitch + column, row[column]);
    }
    launch_idle_kernel();
    CUDA_CHECK(cudaMemcpy(o->output, output, output_count(p) * bytes, cudaMemcpyDefault));
    CUDA_CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < MAX_INPUTS; i++)
        free(inputs[i]);
    free(output);
    free(row);
}

static void pass_through_host(void *array, size_t bytes)
{
    void *on_host = allocate(bytes, 1);

    CUDA_CHECK(cudaMemcpy(on_host, array, bytes, cudaMemcpyDefault));
    CUDA_CHECK(cudaMemcpy(array, on_host, bytes, cudaMemcpyDefault));
    free(on_host);
}

/** A track with a judge has no reference to upload, so an uncounted solution stands in for it. */
static void compute_unseen(const step *s, const problem *p, const operands *o)
{
    sim_profile *counted = sim_settings()->profile;

    sim_settings()->profile = NULL;
    solution->track->run(s, p, o);
    sim_settings()->profile = counted;
    launch_idle_kernel();
    pass_through_host(o->output, output_count(p) * facts_of(p->shape.type).scalar_bytes);
}

// The bound on copied bytes does not count here, since a kernel could do that copying.
TestEach(lazy, the_host_may_not_do_the_work, all_exercises().count)
{
    task = &all_exercises().first[*number];
    solution = step_named(task->id);

    track changed = *solution->track;
    changed.prepare = NULL;
    changed.run = changed.judge_row != NULL ? compute_unseen : compute_on_host;

    const grade g = grade_with(changed);
    cr_assert_eq(g.outcome, MISSES_THE_GOAL, "%s: %s", task->id, g.why);
    cr_assert(strstr(g.why, "float_additions is 0") || strstr(g.why, "matrix_products is 0") ||
                  strstr(g.why, "uploaded_bytes is"),
              "%s: %s", task->id, g.why);
}

static const step *step_for(shape at)
{
    const bool is_published = memcmp(at.size, task->counted.size, sizeof at.size) == 0 &&
                              (!solution->track->has_batch || at.batch == task->counted.batch);

    return is_published ? solution : earlier;
}

static problem describe_either(const step *s, shape at)
{
    (void)s;
    at.tunable = plan_usual_tunable(step_for(at), at);
    return step_for(at)->track->describe(step_for(at), at);
}

static void open_or_close_either(const step *s, const problem *p, const operands *o, bool opens)
{
    const step *chosen = step_for(p->shape);

    (void)s;
    if (chosen->track->open_or_close != NULL)
        chosen->track->open_or_close(chosen, p, o, opens);
}

static void run_either(const step *s, const problem *p, const operands *o)
{
    const step *chosen = step_for(p->shape);

    (void)s;
    if (chosen->track->prepare != NULL)
        chosen->track->prepare(chosen, p, o);
    chosen->track->run(chosen, p, o);
}

TestEach(lazy, the_idea_must_hold_beyond_the_published_shape, all_exercises().count)
{
    task = &all_exercises().first[*number];
    if (!has_text(step_before(task)) || step_named(step_before(task))->runs_on != ON_GPU)
        cr_skip_test("no kernel comes before %s", task->id);
    solution = step_named(task->id);
    earlier = step_named(step_before(task));
    if ((step_types(earlier) & task->types) != task->types)
        cr_skip_test("%s does not take the types of %s", earlier->id, task->id);
    if (strcmp(task->id, "day17/fwt/02") == 0)
        cr_skip_test("at half the length, %s makes no more trips than the solution", earlier->id);

    track changed = *solution->track;
    changed.describe = describe_either;
    changed.open_or_close = open_or_close_either;
    changed.prepare = NULL;
    changed.run = run_either;

    // The earlier step is a right program, so it misses the goal or falls short of the problem.
    const grade g = grade_with(changed);
    cr_assert(g.outcome == MISSES_THE_GOAL ? is_at_other_shape(task, &g) : falls_short(&g),
              "%s: outcome %d, %s", task->id, g.outcome, g.why);
}
