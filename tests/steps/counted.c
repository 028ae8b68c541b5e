#include "counted.h"

#include "driver/plan.h"
#include "sim/public/sim.h"
#include "support/steps.h"
#include "verify/trial.h"

#include <criterion/criterion.h>

const sim_profile *profile_of(const char *id, shape at)
{
    static sim_profile counted;
    const step *s = step_named(id);

    if (!(step_types(s) & TYPE(at.type)))
        at.type = __builtin_ctz(step_types(s));
    if (at.tunable == 0)
        at.tunable = plan_usual_tunable(s, at);

    trial t = trial_open(s, at);
    const verdict v = trial_verify(&t, 1);
    cr_assert(v.passed, "%s: %s", id, v.reason);

    sim_profile_free(&counted);
    sim_settings()->profile = &counted;
    trial_run(&t);
    sim_settings()->profile = NULL;
    trial_close(&t);
    return &counted;
}

uint64_t total_of(const char *id, shape at, counter which)
{
    return sim_profile_total(profile_of(id, at)).of[which];
}
