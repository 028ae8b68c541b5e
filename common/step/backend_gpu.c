#include "step/backend.h"

const bool backend_is_simulated = false;

const char *backend_fault_report(void)
{
    return NULL;
}

void backend_name_array(const void *array, const char *role)
{
    (void)array, (void)role;
}

void backend_trust_kernels(void)
{
}

sim_tally backend_reports_made(void)
{
    return (sim_tally){0};
}

void backend_limit_steps(uint64_t steps)
{
    (void)steps;
}

void backend_run_in_lockstep(void)
{
}

void backend_show_lines_of(const char *file)
{
    (void)file;
}

void backend_order_blocks(block_order order)
{
    (void)order;
}

void backend_count(bool is_on)
{
    (void)is_on;
}

void backend_estimate_for(estimate_card card)
{
    (void)card;
}

estimate backend_estimate(const char **why)
{
    *why = "a GPU is measured";
    return (estimate){0};
}

void backend_estimate_for_all_cards(void)
{
}

void backend_write_estimates(const char *csv)
{
    (void)csv;
}

double backend_estimate_copy_us(double bytes)
{
    (void)bytes;
    return 0;
}

void backend_log_reports(void)
{
}

void backend_add_section(const char *file, const char *heading, const char *failure)
{
    (void)file, (void)heading, (void)failure;
}

void backend_begin_recording(const void *watched)
{
    (void)watched;
}

void backend_end_recording(void)
{
}

void backend_put_recording(FILE *json)
{
    fputs("null", json);
}

counts backend_take_counts(const counter_report *report)
{
    (void)report;
    return (counts){{0}};
}
