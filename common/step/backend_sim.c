#include "step/backend.h"

#include "host/fail.h"
#include "sim/public/sim.h"

#include <errno.h>
#include <string.h>

const bool backend_is_simulated = true;

static sim_profile counted;

__attribute__((constructor)) static void take_over_reports(void)
{
    sim_settings()->keeps_reports = true; // They go into the step's verdict.
}

const char *backend_fault_report(void)
{
    return sim_report();
}

void backend_name_array(const void *array, const char *role)
{
    sim_name_allocation(array, role);
}

void backend_trust_kernels(void)
{
    sim_settings()->skips_checks = true;
}

sim_tally backend_reports_made(void)
{
    return sim_reports_made();
}

void backend_limit_steps(uint64_t steps)
{
    sim_settings()->step_limit = steps;
}

void backend_run_in_lockstep(void)
{
    sim_settings()->runs_in_lockstep = sim_settings()->skips_checks = true;
}

void backend_show_lines_of(const char *file)
{
    sim_settings()->users_file = file;
}

void backend_order_blocks(block_order order)
{
    sim_settings()->order = order;
}

void backend_count(bool is_on)
{
    sim_settings()->profile = is_on ? &counted : NULL;
}

void backend_estimate_for(estimate_card card)
{
    sim_settings()->estimates_for = card;
    sim_settings()->skips_checks = card != NO_ESTIMATE;
}

estimate backend_estimate(const char **why)
{
    *why = counted.launch_count == 0 ? "no estimate, since it launches no kernel" : "";
    for (size_t i = 0; i < counted.launch_count; i++)
        if (counted.launches[i].estimate.failure != NULL || !has_text(*why))
            *why = format("%s", sim_launch_doubt(&counted.launches[i])); // For isolate().
    return sim_profile_estimate(&counted, sim_settings()->estimates_for);
}

void backend_estimate_for_all_cards(void)
{
    sim_settings()->estimates_for_all_cards = true;
}

void backend_write_estimates(const char *csv)
{
    csv_table rows = {0};

    for (estimate_card card = ESTIMATE_FOR_H100; card < ESTIMATE_CARDS; card++) {
        const estimate e = sim_profile_estimate(&counted, card);
        const size_t row = csv_table_add_row(&rows);

        csv_table_set(&rows, row, "card", estimate_card_option(card));
        estimate_set_in_row(&rows, row, &e);
    }
    csv_table_write(&rows, csv);
    csv_table_free(&rows);
}

double backend_estimate_copy_us(double bytes)
{
    return sim_estimate_transfer(bytes, sim_settings()->estimates_for).time_us;
}

void backend_log_reports(void)
{
    sim_settings()->logs_reports = true;
}

void backend_add_section(const char *file, const char *heading, const char *failure)
{
    FILE *sections = fopen(file, "a");

    if (sections == NULL)
        fail(EXIT_FAILED, "cannot add to the page: %s", strerror(errno));
    sim_profile_put_html(sections, &counted, heading, failure);
    if (ferror(sections) | fclose(sections))
        fail(EXIT_FAILED, "cannot add to the page: %s", strerror(errno));
}

void backend_begin_recording(const void *watched)
{
    sim_replay_clear();
    sim_settings()->records_replay = true;
    sim_settings()->watched_address = (uintptr_t)watched;
}

void backend_end_recording(void)
{
    sim_settings()->records_replay = false;
}

void backend_put_recording(FILE *json)
{
    sim_replay_put(json);
}

counts backend_take_counts(const counter_report *report)
{
    const counts total = sim_profile_total(&counted);
    const sim_waste *worst = sim_profile_worst_line(&counted);
    const bool draws =
        worst != NULL && (report->always_draws || (worst->excess > 0 && !report->shows_estimates));

    if (report->to != NULL && (draws || report->lists || report->shows_estimates)) {
        fprintf(report->to, "\n%s\n", report->heading);
        if (report->shows_estimates)
            sim_profile_print_estimates(report->to, &counted);
        if (report->lists)
            sim_profile_print(report->to, &counted, report->by);
        if (draws)
            sim_waste_draw(report->to, worst);
    }
    if (report->csv != NULL)
        sim_profile_write_csv(&counted, report->csv);
    sim_profile_free(&counted);
    return total;
}
