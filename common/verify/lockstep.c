#include "verify/lockstep.h"

#include "host/isolate.h"
#include "step/backend.h"
#include "verify/shrink.h"

typedef struct {
    const step *step;
    trial_case tried;
    shape least;
    const char *advice;
} experiment;

static void verify_in_lockstep(void *state)
{
    experiment *e = state;
    const char *name;

    backend_run_in_lockstep();

    trial t = trial_open_case(e->step, &e->tried);
    const verdict v = trial_verify(&t, e->tried.seed);
    trial_close(&t);
    if (v.passed)
        return;

    const char *why = shrink_failure(e->step, e->tried.shape, &v, e->least, e->tried.seed, &name);
    e->advice = format("But a barrier would not make the result right, so check the indices first: "
                       "should these two threads meet at all?\nWith all warps kept in step, at "
                       "shape %s: %s",
                       name, why);
}

const char *advice_beyond_barrier(const step *s, const trial_case *c, shape least)
{
    experiment e = {s, *c, least};
    const char *why;

    isolate(verify_in_lockstep, &e, sizeof e, &why);
    return e.advice;
}
