/**
 * @file
 * Every goal parts its step from the one before it.
 */
#include "exercises/attempts.h"

TestEach(goals, the_solution_passes_with_room_to_spare, all_exercises().count)
{
    const exercise *e = &all_exercises().first[*number];
    const grade g = grade_with_seeds(step_named(e->id), e, (seed_range){1, 20});

    cr_assert_eq(g.outcome, PASSES, "%s at %s: %s", e->id, g.shape, g.why);
    cr_assert_geq(g.shapes_passed, 7);
    cr_assert_not(g.has_crashed_in_probe, "%s", e->id);
    cr_assert_leq(3 * g.error, exercise_error(e), "%s", e->id);
    for (const bound *b = e->goal; b->is_set; b++)
        cr_assert(b->of == LAUNCHES || b->is_floor ||
                      1.1 * (double)g.measured[b->of] <= (double)b->limit,
                  "%s: %s is %lu", e->id, measure_name(b->of), g.measured[b->of]);
}

/** Whether the two exercises differ only in their words and goals, and so try the same cases. */
static bool try_the_same_cases(const exercise *first, const exercise *second)
{
    exercise changed;

    memcpy(&changed, first, sizeof changed);
    changed.id = second->id, changed.task = second->task, changed.starter = second->starter;
    changed.timed = second->timed;
    memcpy(changed.goal, second->goal, sizeof changed.goal);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): padding that differs only costs time.
    return memcmp(&changed, second, sizeof changed) == 0;
}

TestEach(goals, the_step_before_fails, all_exercises().count)
{
    const exercise *e = &all_exercises().first[*number];
    const char *before = step_before(e);

    if (!has_text(before)) {
        // Nothing in the course solves these problems earlier.
        cr_assert_not_null(strstr("day15/basics/01 day16/reduce/01 day18/hopper/01", e->id));
        return;
    }

    // It is a right program, so it may only miss the goal or turn the problem down. The test above
    // shows that it is right, if it solves an exercise with the same cases.
    const exercise *its_own = exercise_of(before);
    const grade g = its_own != NULL && try_the_same_cases(its_own, e)
                        ? grade_at_goal(step_named(before), e)
                        : grade_of(before, e);
    cr_assert(g.outcome == MISSES_THE_GOAL || falls_short(&g), "%s as %s: %s", before, e->id,
              g.why);
}

Test(goals, a_naive_transpose_has_no_conflict_and_still_fails)
{
    const grade g = grade_of("day17/transpose/01", exercise_of("day17/transpose/03"));

    cr_assert_eq(g.measured[BANK_CONFLICTS], 0);
    cr_assert_eq(g.outcome, MISSES_THE_GOAL);
}

Test(goals, a_step_that_names_its_parent_also_beats_the_one_before_it)
{
    cr_assert_eq(grade_of("day20/fwt/04", exercise_of("day20/fwt/05")).outcome, MISSES_THE_GOAL);
    cr_assert_eq(grade_of("day18/fwt/06", exercise_of("day18/fwt/07")).outcome, MISSES_THE_GOAL);
}

Test(goals, butterflies_are_no_answer_to_a_tensor_core_exercise)
{
    const grade g = grade_of("day16/fwt/06", exercise_of("day18/fwt/04"));

    cr_assert_eq(g.measured[FLOAT_ADDITIONS], 12 << 14);
    cr_assert_eq(g.outcome, MISSES_THE_GOAL);
}

Test(goals, a_better_kernel_passes_an_earlier_exercise)
{
    cr_assert_eq(grade_of("day16/reduce/06", exercise_of("day16/reduce/04")).outcome, PASSES);
    cr_assert_eq(grade_of("day18/gemm/05", exercise_of("day18/gemm/01")).outcome, PASSES);
    cr_assert_eq(grade_of("day20/fwt/02", exercise_of("day16/fwt/05")).outcome, PASSES);
}

Test(goals, measures_are_what_the_kernels_have)
{
    const grade transpose = grade_of("day17/transpose/04", exercise_of("day17/transpose/04"));
    const grade shuffles = grade_of("day16/fwt/04", exercise_of("day16/fwt/04"));
    const grade copies = grade_of("day19/transfer/02", exercise_of("day19/transfer/04"));

    cr_assert_eq(transpose.measured[THREADS], 256 * 256 / 4);
    cr_assert_eq(transpose.measured[BARRIERS_PER_BLOCK], 1);
    cr_assert_eq(transpose.measured[INSTRUCTIONS_PER_WARP],
                 (transpose.measured[LANE_SLOTS] - 1) / transpose.measured[THREADS] + 1);
    cr_assert_eq(shuffles.measured[SHUFFLES], 6 * (1 << 14) / 32); // Six of the 12 stages.
    cr_assert_eq(copies.measured[COPIED_BYTES], sizeof(float) << 14);
}
