#include "counted.h"

#include "sim/sim.h"
#include "verify/trial.h"

#include <criterion/criterion.h>

const profile *profile_of(const char *id, shape at)
{
    static profile counted;
    size_t count;
    const step *s = step_list(&count), *end = s + count;

    while (s < end && strcmp(s->id, id) != 0)
        s++;
    cr_assert(s < end, "there is no %s", id);
    if (at.knob == 0)
        at.knob = s->knob.usual;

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
