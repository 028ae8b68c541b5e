#include "driver/backend.h"

#include "timing/baselines.h"

const bool backend_is_simulated = false;

const budget backend_budget = {
    .elements = 1 << 28, // 1 GiB: far past any L2.
    .operations = 0x1p37,
    .edge_operations = 0x1p32,
    .most_operations = 0x1p42,
};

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
