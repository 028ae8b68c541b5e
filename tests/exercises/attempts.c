#include "exercises/attempts.h"

#include "exercises/grader/examine.h"
#include "host/card.h"
#include "host/isolate.h"
#include "host/memory.h"
#include "sim/public/sim.h"
#include "toolchain/source.h"

/**
 * LeakSanitizer asks this at exit. A probe's process makes one call and frees nothing, so a search
 * for leaks there would only take time.
 */
int __lsan_is_turned_off(void)
{
    return sim_settings()->probe != NULL;
}

typedef struct {
    const step *step;
    const exercise *exercise;
    seed_range seeds;
    grade grade;
} step_attempt;

static void run_attempt(void *state)
{
    step_attempt *a = state;

    examine(a->step, NULL, a->exercise, a->seeds, &a->grade);
}

static void run_goal(void *state)
{
    step_attempt *a = state;

    examine_goal(a->step, NULL, a->exercise, &a->grade);
}

static grade grade_by(void (*run)(void *state), const step *s, const exercise *e, seed_range seeds)
{
    exercise unhurried = *e;
    step_attempt a = {s, &unhurried, seeds};
    const char *why;

    if (BUILT_FOR != ARCH_WITHOUT_CARD)
        cr_skip_test("goals are for target %d", ARCH_WITHOUT_CARD);
    unhurried.seconds = 1000;
    if (isolate(run, &a, sizeof a, &why) != WORK_HAS_RETURNED)
        return (grade){WRONG, .shape = a.grade.shape, .why = why};
    return a.grade;
}

grade grade_with_seeds(const step *s, const exercise *e, seed_range seeds)
{
    return grade_by(run_attempt, s, e, seeds);
}

grade grade_at_goal(const step *s, const exercise *e)
{
    return grade_by(run_goal, s, e, (seed_range){0});
}

const char *step_before(const exercise *e)
{
    static const char *const openers[][2] = {{"day16/fwt/01", "day15/fwt/04"},
                                             {"day17/fwt/01", "day16/fwt/06"},
                                             {"day18/gemm/01", "day15/gemm/04"},
                                             {"day20/fwt/01", "day16/fwt/06"}};

    for (size_t i = 0; i < COUNT_OF(openers); i++)
        if (strcmp(e->id, openers[i][0]) == 0)
            return format("%s", openers[i][1]);
    return parent_of(e->id);
}

bool falls_short(const grade *g)
{
    static const char *const reasons[] = {"it refuses", "it does not take", "it runs on the CPU",
                                          "changed its input", "on random input, the error"};

    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (g->outcome == WRONG && starts_with(g->why, reasons[i]))
            return true;
    return false;
}
