#include "driver/estimator.h"

#include "driver/plan.h"
#include "step/backend.h"
#include "step/cuda_check.h"
#include "verify/trial.h"

#include <string.h>

void estimate_draft(const step *s, estimate_card card, result *row)
{
    row->estimated_for = card;
    row->card = format("an estimate for an %s", estimate_card_name(card));
    if (!has_host_arrays(s))
        return;
    row->status = STATUS_SKIP;
    row->note = s->runs_on == ON_CPU
                    ? "it runs on the CPU, and is timed without --estimate"
                    : "its time goes to copies from and to the host, which are not estimated";
}

void estimate_step(const step *s, shape at, const options *o, result *row)
{
    plan_estimates_for(o->estimates_for);
    if (o->all_cards != NULL)
        backend_estimate_for_all_cards();

    trial t = trial_open(s, at);
    trial_prepare_sample(&t, o->seed);
    backend_count(true);
    trial_run(&t);
    backend_count(false);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    trial_close(&t);

    row->status = STATUS_PASS;
    row->estimate = backend_estimate(&row->note);
    row->estimated_copies = strcmp(s->track->baseline.name, "copy") == 0
                                ? row->estimate.time_us / backend_estimate_copy_us(row->copy_bytes)
                                : NAN;
    if (o->all_cards != NULL)
        backend_write_estimates(o->all_cards);
    plan_estimates_for(NO_ESTIMATE);
}
