#include "driver/backend.h"

#include "timing/baselines.h"

const bool backend_is_simulated = false;

const char *backend_fault_report(void)
{
    return NULL;
}

timing backend_time(void (*work)(const void *context), const void *context)
{
    return time_on_gpu(work, context);
}

timing backend_time_baseline(baseline which, const problem *p, const operands *o)
{
    return which == BASELINE_COPY ? time_copy(p, o) : time_sgemm(p, o);
}

void backend_trust_kernels(void)
{
}

void backend_count(bool is_on)
{
    (void)is_on;
}

counts backend_take_counts(const counter_report *report)
{
    (void)report;
    return (counts){{0}};
}
