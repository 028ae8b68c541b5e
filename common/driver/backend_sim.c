#include "driver/backend.h"

#include "sim/sim.h"

const bool backend_is_simulated = true;

const budget backend_budget = {
    .elements = 1 << 14,
    .operations = 0x1p24,
    .edge_operations = 0x1p22,
    .most_operations = 0x1p31,
    .simulated = true,
};

__attribute__((constructor)) static void take_over_reports(void)
{
    sim_keep_reports(); // They go into the step's verdict.
}

const char *backend_fault_report(void)
{
    return sim_report();
}

timing backend_time(void (*work)(const void *context), const void *context)
{
    (void)work, (void)context;
    return NOT_TIMED;
}

timing backend_time_baseline(baseline which, const problem *p, const operands *o)
{
    (void)which, (void)p, (void)o;
    return NOT_TIMED;
}
