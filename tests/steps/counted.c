#include "counted.h"

#include "driver/plan.h"
#include "sim/sim.h"
#include "support/steps.h"
#include "verify/trial.h"

#include <criterion/criterion.h>

const profile *profile_of(const char *id, shape at)
{
    static profile counted;
    const step *s = step_named(id);

    if (!(step_types(s) & TYPE(at.type)))
        at.type = __builtin_ctz(step_types(s));
    if (at.knob == 0)
        at.knob = plan_usual_knob(s, at);

    trial t = trial_open(s, at);
    const verdict v = trial_verify(&t, 1);
    cr_assert(v.passed, "%s: %s", id, v.reason.chars);

    profile_free(&counted);
    sim_settings.profile = &counted;
    trial_run(&t);
    sim_settings.profile = NULL;
    trial_close(&t);
    return &counted;
}

uint64_t total_of(const char *id, shape at, counter which)
{
    return profile_total(profile_of(id, at)).of[which];
}
