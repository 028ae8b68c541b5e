/**
 * @file
 * A probe of the far end tells a crash from the other reasons to give up.
 *
 * goals_test.c relies on that to notice a fault of the simulator that only a probe reaches.
 */
#include "exercises/attempts.h"
#include "sim/public/sim.h"

#include <signal.h>
#include <stdlib.h>

static const step *solution;
static int ending_signal; /**< With 0, the probe's process exits instead. */

static void end_in_probe(const step *s, const problem *p, const operands *o)
{
    if (sim_settings()->probe != NULL && ending_signal == 0)
        exit(EXIT_FAILURE); // As ASan does after its report.
    if (sim_settings()->probe != NULL)
        raise(ending_signal);
    solution->track->run(s, p, o);
}

/** Grades a solution whose probes end with that signal. */
static grade grade_ending_with(int number)
{
    const exercise *e = exercise_of("day16/reduce/04");

    solution = step_named(e->id);
    ending_signal = number;

    step ending = *solution;
    track changed = *solution->track;
    changed.run = end_in_probe;
    ending.track = &changed;

    const grade g = grade_with_seeds(&ending, e, (seed_range){1, 1});
    cr_assert_eq(g.outcome, PASSES, "%s", g.why);
    cr_assert_gt(g.far_shapes, 0);
    cr_assert_eq(g.far_shapes_given_up, g.far_shapes);
    return g;
}

Test(probe, a_crash_is_noted)
{
    cr_assert(grade_ending_with(SIGSEGV).has_crashed_in_probe);
    cr_assert(grade_ending_with(SIGABRT).has_crashed_in_probe);
    cr_assert(grade_ending_with(SIGKILL).has_crashed_in_probe);
    cr_assert(grade_ending_with(0).has_crashed_in_probe);
}

Test(probe, running_out_of_time_is_no_crash)
{
    cr_assert_not(grade_ending_with(SIGPROF).has_crashed_in_probe);
}
