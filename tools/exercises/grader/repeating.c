/**
 * @file
 * On the simulator: repeats one case of an earlier grading, to try advice or to record a replay.
 */
#include "exercises/grader/examine.h"
#include "exercises/grader/rules.h"
#include "exercises/grader/shapes.h"
#include "exercises/grader/simulator.h"
#include "verify/lockstep.h"
#include "verify/replay.h"

void examine_advice(const step *student, const char *source, const exercise *e, grade *g)
{
    simulator_set_up(source, e);
    g->why = format(
        "%s", or_empty(advice_beyond_barrier(rules_bind(student, e), &g->failed, e->smallest)));
    g->outcome = PASSES; // Says only that this run has come to its end.
}

void examine_for_replay(const step *student, const char *source, const exercise *e, const grade *g)
{
    const step *s = rules_bind(student, e);
    FILE *json = fopen(RECORDING_FILE, "w");
    grade unused = {0};
    trial_case c = g->failed;

    if (json == NULL)
        return;
    simulator_set_up(source, e);
    if (c.is_set)
        simulator_order_blocks(g->order, false);
    else
        c = plainest_case(s->track,
                          rules_describe(e->counted, __builtin_ctz(rules_types()), &unused).shape,
                          FIXED_SEED);
    replay_record(s, c, e->smallest, json);
    fclose(json);
}
