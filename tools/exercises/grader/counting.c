/**
 * @file
 * On the simulator: verifies a step at every shape of its exercise, and holds it to the goal.
 *
 * A trial calls the step twice. In one call the blocks start in the order of their numbers. In the
 * other they start in reverse or random order, and only a few are resident at a time.
 *
 * A problem's trial has a call of the first sort for each unusual kind of input that it defines.
 *
 * The shapes and their input are the same in every run, and so are the counts and rounding errors.
 * The run's seed only draws extra inputs of small integers, on which any right answer is exact.
 * They catch a submission that has its outputs hard-coded. A problem that rounds gets wide room
 * for its error on those inputs instead.
 */
#include "exercises/grader/examine.h"
#include "exercises/grader/far_end.h"
#include "exercises/grader/goal.h"
#include "exercises/grader/levels.h"
#include "exercises/grader/measuring.h"
#include "exercises/grader/rules.h"
#include "exercises/grader/shapes.h"
#include "exercises/grader/simulator.h"
#include "host/fail.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

static const exercise *task;
static grade *current_grade;
static const track *bound_track;

/** How the two calls of a trial run. */
typedef struct {
    block_order on_integers, on_random_input;
    bool skips_random_input;
    bool has_usual_input_only;
    bool fills_the_card;  /**< As many blocks are resident as on a card, whatever their order. */
    sim_profile *counted; /**< Gets the counts of the call on random input. May be NULL. */
} conditions;

static conditions present;

/** A track's `prepare` is never timed, but is counted here, or a step could hide its work there. */
static void prepare_and_run(const step *s, const problem *p, const operands *o)
{
    const size_t bytes_before = sim_device_bytes();

    current_grade->order = o->exact ? present.on_integers : present.on_random_input;
    simulator_order_blocks(current_grade->order, present.fills_the_card);
    sim_settings()->profile = o->exact ? NULL : present.counted;
    if (bound_track->prepare != NULL)
        bound_track->prepare(s, p, o);
    bound_track->run(s, p, o);
    sim_settings()->profile = NULL;
    if (has_host_arrays(s) && sim_has_unawaited_work())
        fail(EXIT_FAILED, "race: it returns while a GPU would still be at work, and its caller "
                          "reads the output next. Wait first, with cudaStreamSynchronize");
    if (task->frees_memory && sim_device_bytes() > bytes_before)
        fail(EXIT_FAILED,
             "it leaves %zu bytes of the device's memory allocated. Every cudaMalloc needs its "
             "cudaFree",
             sim_device_bytes() - bytes_before);
}

/** A failure is blamed on the blocks' order only if the step passes in forward order. */
static void choose_order_to_blame(trial *t, uint64_t seed)
{
    const block_order failing = current_grade->order;
    const bool fills_the_card = present.fills_the_card;

    present = (conditions){ORDER_FORWARD, ORDER_FORWARD};
    if (failing != ORDER_FORWARD && trial_verify(t, seed).passed)
        present = (conditions){failing, failing, .fills_the_card = fills_the_card};
    current_grade->order = present.on_integers;
}

/** Fails if the step is wrong. Returns the problem, and its error in `*error`. */
static problem verify(shape at, element_type type, uint64_t seed, conditions c, double *error)
{
    current_grade->order = ORDER_FORWARD;

    trial t = rules_open(at, type, current_grade);

    present = c;
    t.skips_random_input = c.skips_random_input;
    t.has_usual_input_only = c.counted != NULL || c.has_usual_input_only;
    t.has_fresh_input = current_grade->rests_on_seed;

    const verdict v = trial_verify(&t, seed);
    if (!v.passed) {
        // The large shapes' timer ends the program with a pass, which a wrong result has forfeited.
        signal(SIGPROF, SIG_IGN);
        choose_order_to_blame(&t, seed);
    }
    rules_judge(&t, &v, seed, current_grade);
    trial_close(&t);
    if (error != NULL)
        *error = v.error;
    return t.problem;
}

static void verify_everywhere(element_type type)
{
    const shape_list usual = usual_shapes(bound_track, task);
    const shape_list long_ones = long_shapes(bound_track, task);

    for (size_t i = 0; i < usual.count; i++)
        verify(usual.shapes[i], type, FIXED_SEED + i,
               (conditions){ORDER_FORWARD, i % 2 == 0 ? ORDER_REVERSE : ORDER_RANDOM}, NULL);
    for (size_t i = 0; i < long_ones.count; i++)
        verify(long_ones.shapes[i], type, FIXED_SEED,
               (conditions){ORDER_FORWARD, .skips_random_input = true}, NULL);
}

static void verify_on_values(shape at, element_type type, double magnitude, bool is_constant)
{
    trial t = rules_open(at, type, current_grade);

    present = (conditions){0};
    t.magnitude = magnitude;
    t.is_constant = is_constant;

    const verdict v = trial_verify(&t, FIXED_SEED);
    if (!v.passed)
        fail(EXIT_FAILED,
             "it is wrong if the input's values are %s %.3g, though the input and the result fit "
             "the "
             "type. %s\n%s",
             is_constant ? "all near" : "up to", magnitude,
             magnitude < 1 ? "Is a small value lost on the way, or swamped by a constant?"
                           : "Does a value overflow on the way?",
             or_empty(strstr(v.reason, "NaN") != NULL ? "An output is NaN." : v.reason));
    trial_close(&t);
}

/** The guided exercises are linear, or nearly so, and must not depend on the size of the values. */
static void verify_on_unusual_values(element_type type)
{
    const double magnitude =
        task->input_scale > 0 ? (double)task->input_scale : ldexp(1, VALUE_RANGE_BITS);
    const shape_list shapes = shapes_for_values(bound_track, task);

    for (const shape *at = shapes.shapes; at < shapes.shapes + shapes.count; at++) {
        verify_on_values(*at, type, magnitude, false);
        verify_on_values(*at, type, magnitude, true);
        if (task->input_scale == 0)
            verify_on_values(*at, type, 1 / magnitude, false);
    }
}

/** These only add to the usual shapes, so they come once a step has passed those and has its
 * counts. */
static void verify_more_cases(element_type type)
{
    const shape_list mixed = is_problem(task) ? (shape_list){0} : mixed_shapes(bound_track, task);

    for (size_t i = 0; i < mixed.count; i++)
        verify(mixed.shapes[i], type, FIXED_SEED,
               (conditions){ORDER_FORWARD, .skips_random_input = true}, NULL);
    if (!is_problem(task) || task->input_scale > 0)
        verify_on_unusual_values(type);
}

/**
 * Blocks that draw tickets and then wait for each other have paths that only a long queue reaches.
 * In reverse order the first block is held up after its first atomic, and so all others queue up.
 */
static void verify_behind_a_straggler(element_type type, const grade *g)
{
    if (bound_track->keeper != NULL && g->measured[GLOBAL_ATOMICS] > 0)
        verify(task->counted, type, FIXED_SEED,
               (conditions){ORDER_REVERSE, ORDER_REVERSE, .has_usual_input_only = true,
                            .fills_the_card = true},
               NULL);
}

static void verify_on_fresh_input(element_type type, seed_range seeds, grade *g)
{
    const shape_list drawn = drawn_shapes(bound_track, task);
    const size_t shapes_passed = g->shapes_passed;

    g->rests_on_seed = true;
    for (uint64_t i = 0; i <= seeds.last - seeds.first; i++) {
        g->seed = seeds.first + i;
        for (const shape *at = drawn.shapes; at < drawn.shapes + drawn.count; at++)
            verify(*at, type, g->seed, (conditions){ORDER_FORWARD, .skips_random_input = true},
                   NULL);
    }
    g->rests_on_seed = false;
    g->shapes_passed = shapes_passed;
}

/** A ::count_at_shape, which also sets the grade's error and measures. */
static problem count_call(shape at, element_type type, sim_profile *counted, grade *g)
{
    const problem p =
        verify(at, type, FIXED_SEED, (conditions){ORDER_REVERSE, ORDER_FORWARD, .counted = counted},
               &g->error);

    if (counted->launch_count == 0)
        fail(EXIT_FAILED, "it launches no kernel");
    for (measure which = 0; which < MEASURE_COUNT; which++)
        g->measured[which] = measure_of(counted, which);
    return p;
}

/** Returns whether the step meets the goal at that shape. */
static bool count(shape at, element_type type, grade *g)
{
    sim_profile counted = {0};
    const problem p = count_call(at, type, &counted, g);
    const bool is_met = goal_is_met(task, &p, &counted, g);

    sim_profile_free(&counted);
    return is_met;
}

static bool meets_the_goal_in(element_type type, grade *g)
{
    grade other = {0};

    if (task->has_levels) {
        levels_find(task, type, count_call, g);
        return g->level >= task->passes_at;
    }
    if (!count(task->counted, type, g))
        return false;
    if (count(other_goal_shape(bound_track, task), type, &other))
        return true;
    other.shapes_passed = g->shapes_passed;
    other.error = g->error;
    memcpy(other.measured, g->measured, sizeof other.measured);
    *g = other;
    return false;
}

static bool meets_the_goal(grade *g)
{
    for (element_type type = 0; type < TYPE_COUNT; type++)
        if ((rules_types() & TYPE(type)) && !meets_the_goal_in(type, g))
            return false;
    return true;
}

/** The CPU time that is left, less a margin, before the program and its probes reach the limit. */
static double seconds_to_spare(void)
{
    enum { MARGIN_SECONDS = 2 };
    struct tms used;

    times(&used);
    return (double)task->seconds - MARGIN_SECONDS -
           (double)(used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) /
               (double)sysconf(_SC_CLK_TCK);
}

static void end_in_time(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_SUCCESS);
}

/**
 * Large shapes expose a capped grid, or a pass that only long input needs. A right answer must not
 * fail for being slow there. So a shape is left out if the counts predict too much work for it, and
 * the program ends with its grade as it stands if the shapes take too long all the same.
 */
static void verify_large_shapes(const step *s, grade *g)
{
    const double seconds_left = seconds_to_spare();
    double instructions_left = 5e7;

    if (task->large_count == 0 || g->outcome != PASSES || seconds_left < 1)
        return;

    const double counted_operations = bound_track->describe(s, task->counted).operations;
    signal(SIGPROF, end_in_time);
    setitimer(ITIMER_PROF,
              &(struct itimerval){.it_value = {(time_t)fmin(seconds_left, 0.6 * task->seconds)}},
              NULL);
    for (const shape *at = task->large; at < task->large + task->large_count; at++) {
        const double instructions = (double)g->measured[INSTRUCTIONS] *
                                    bound_track->describe(s, *at).operations / counted_operations;

        if (instructions > instructions_left)
            continue;
        instructions_left -= instructions;
        verify(*at, bound_track->type, FIXED_SEED, (conditions){.has_usual_input_only = true},
               NULL);
        g->large_shapes_passed++;
    }
}

void examine_share_shortages(void)
{
    sim_note_shortages_in(shortages);
}

/** Binds the step to the exercise, and has its calls counted. */
static const step *begin(const step *student, const char *source, const exercise *e, grade *g)
{
    static track counted_track;
    step *s = rules_bind(student, e);

    simulator_set_up(source, e);
    task = e;
    current_grade = g;
    bound_track = s->track;
    counted_track = *bound_track;
    counted_track.prepare = NULL;
    counted_track.run = prepare_and_run;
    s->track = &counted_track;
    return s;
}

void examine_goal(const step *student, const char *source, const exercise *e, grade *g)
{
    begin(student, source, e, g);
    g->outcome = meets_the_goal(g) ? PASSES : MISSES_THE_GOAL;
}

void examine(const step *student, const char *source, const exercise *e, seed_range seeds, grade *g)
{
    const step *s = begin(student, source, e, g);
    step uncounted = *s;

    uncounted.track = bound_track;
    for (element_type type = 0; type < TYPE_COUNT; type++)
        if (rules_types() & TYPE(type))
            verify_everywhere(type);

    const bool passes = meets_the_goal(g);
    // A failure from here on must not be explained by what has kept the step from its goal.
    const char *shortfall = g->why;
    g->why = NULL;
    verify_behind_a_straggler(bound_track->type, g);
    for (element_type type = 0; type < TYPE_COUNT; type++)
        if (rules_types() & TYPE(type)) {
            verify_more_cases(type);
            verify_on_fresh_input(type, seeds, g);
        }
    if (seconds_to_spare() >= 1)
        far_end_verify(&uncounted, e, __builtin_ctz(rules_types()), g);
    g->why = shortfall;
    g->outcome = passes ? PASSES : MISSES_THE_GOAL;
    verify_large_shapes(s, g);
}
