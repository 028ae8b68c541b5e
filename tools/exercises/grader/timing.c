/**
 * @file
 * On a GPU: verifies a step at its exercise's large shape, and times it.
 */
#include "exercises/grader/examine.h"
#include "exercises/grader/rules.h"
#include "host/fail.h"
#include "step/cuda_check.h"

void examine_share_shortages(void)
{
    // CUDA's runtime keeps no record of shortages, and no grade depends on a run on the GPU.
}

void examine(const step *student, const char *source, const exercise *e, seed_range seeds, grade *g)
{
    const uint64_t seed = seeds.first;
    const step *s = rules_bind(student, e);
    struct cudaDeviceProp device;

    (void)source;
    if (!need_is_met(s->needs, BUILT_FOR))
        fail(EXIT_FAILED, "this card does not have %s", s->needs.feature);
    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    g->card = format("%s", device.name);

    trial t = rules_open(e->timed, __builtin_ctz(rules_types()), g);
    t.has_usual_input_only = true;

    const verdict v = trial_verify(&t, seed);
    rules_judge(&t, &v, seed, g);
    g->error = v.error;
    g->time_us = (has_host_arrays(s) ? time_on_cpu : time_on_gpu)(trial_run, &t).median_us;
    trial_close(&t);
    g->outcome = PASSES;
}
