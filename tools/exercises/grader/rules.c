#include "exercises/grader/rules.h"

#include "driver/plan.h"
#include "host/fail.h"
#include "verify/shrink.h"

#include <string.h>

static const exercise *task;
static const track *its_track;
static track bound_track;
static step bound_step;

static problem describe(const step *s, shape at)
{
    problem p = its_track->describe(s, at);

    if (p.error_bound > 0) // A transpose or a minimum rounds nothing, and must stay exact.
        p.error_bound = exercise_error(task);
    p.exact_digits = (int)task->kept_bits;
    p.consumes_input = task->consumes_input;
    return p;
}

/**
 * A custom problem states its shapes in goals.txt, and their number of dimensions in reference.c.
 * If the two disagree, no student is to blame.
 */
static void require_dimensions(const track *t, const shape *at, const char *field)
{
    for (int d = 0; d < MAX_DIMENSIONS; d++)
        if ((at->size[d] > 0) != (d < t->dimensions))
            fail_machine("goals.txt has '%s: %s', but by reference.c a shape is %s", field,
                         size_option(*at), t->size_form);
}

step *rules_bind(const step *s, const exercise *e)
{
    if (strstr(is_problem(e) ? "/own/" : e->id, format("/%s/", s->track->name)) == NULL)
        fail(EXIT_FAILED, "it is a step of the track %s, and the exercise is %s", s->track->name,
             e->id);
    if (s->runs_on != ON_GPU)
        fail(EXIT_FAILED, "it runs on the CPU, and the exercise asks for a kernel");

    if (is_problem(e)) {
        require_dimensions(s->track, &e->counted, "counted");
        require_dimensions(s->track, &e->timed, "timed");
    }

    task = e;
    its_track = s->track;
    bound_track = *its_track;
    bound_track.describe = describe;
    bound_step = *s;
    bound_step.track = &bound_track;
    return &bound_step;
}

type_set rules_types(void)
{
    return task->types != 0 ? task->types : TYPE(its_track->type);
}

static shape completed(shape at, element_type type)
{
    at.type = type;
    at.batch += at.batch == 0;
    at.tunable = plan_usual_tunable(&bound_step, at);
    return at;
}

static const char *with_type(const char *name, element_type type)
{
    return task->types != 0 ? format("%s %s", name, facts_of(type).name) : format("%s", name);
}

problem rules_describe(shape at, element_type type, grade *g)
{
    const problem p = describe(&bound_step, completed(at, type));

    g->shape = with_type(p.name, type);
    if (!(step_types(&bound_step) & TYPE(type)))
        fail(EXIT_FAILED, "it does not take %s", facts_of(type).name);
    if (has_text(p.refusal))
        fail(EXIT_FAILED, "it refuses a shape that the exercise needs: %s", p.refusal);
    return p;
}

trial rules_open(shape at, element_type type, grade *g)
{
    return trial_open(&bound_step, rules_describe(at, type, g).shape);
}

void rules_judge(const trial *t, const verdict *v, uint64_t seed, grade *g)
{
    if (!v->passed) {
        const char *why =
            shrink_failure(&bound_step, t->problem.shape, v, task->smallest, seed, &g->shape);

        g->shape = with_type(g->shape, t->problem.shape.type);
        fail(EXIT_FAILED, "%s", why);
    }
    g->shapes_passed++;
}
