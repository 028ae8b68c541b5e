/**
 * @file
 * On the simulator: tries a step on a card with other limits, to see whether it asks for them.
 */
#include "exercises/grader/examine.h"
#include "exercises/grader/rules.h"
#include "exercises/grader/shapes.h"
#include "sim/public/sim.h"

void examine_use_card(int arch)
{
    sim_use_card(arch);
}

void examine_on_second_card(const step *student, const char *source, const exercise *e, grade *g)
{
    const step *s = rules_bind(student, e);

    sim_settings()->users_file = source;
    for (size_t n = e->smallest.size[0]; n <= e->largest.size[0]; n++) {
        const shape at = {{n}, 1, .type = s->track->type};

        if (n > e->second_card_largest && has_text(s->track->describe(s, at).refusal))
            continue;

        trial t = rules_open(at, at.type, g);
        t.skips_random_input = true;

        const verdict v = trial_verify(&t, FIXED_SEED);
        if (!v.passed)
            fail(EXIT_FAILED, "%s", v.reason);
        trial_close(&t);
    }
    g->outcome = PASSES;
}
