#include "driver/table.h"

#include <stdio.h>
#include <string.h>

#define STEP_COLUMNS "  %-2s  %-28s %-22s %-10s %-6s"
#define ERROR_COLUMN " %-7s"
#define ESTIMATE_COLUMNS " %9s %7s %10s  %s"
#define TIME_COLUMNS " %9s %6s %9s %-5s"

void table_print_heading(const result *first)
{
    const char *id = first->step;

    if (first->estimated_for != NO_ESTIMATE) {
        printf("\n%.*s, estimated for an %s\n" STEP_COLUMNS ESTIMATE_COLUMNS "\n",
               (int)(strrchr(id, '/') - id), id, estimate_card_name(first->estimated_for), "",
               "step", "shape", "type", "status", "estimate", "/ copy", "DRAM", "bound by");
        return;
    }
    printf("\n%.*s on %s\n", (int)(strrchr(id, '/') - id), id, first->card);
    printf(STEP_COLUMNS ERROR_COLUMN, "", "step", "shape", "type", "status", "error");
    counts_print(stdout, NULL, first->shown_counters);
    if (has_text(first->baseline))
        printf(TIME_COLUMNS, "time", "spread", format("/ %s", first->baseline), "data");
    putchar('\n');
}

static void print_phases(const result *r)
{
    const bool is_timed = !isnan(r->ratio);

    printf("      %s in copies:", is_timed ? "time" : "bytes");
    for (phase_kind kind = 0; kind < PHASE_COUNT; kind++) {
        const double copies = is_timed ? r->phases.time_us[kind] * r->ratio / r->time.median_us
                                       : r->phases.bytes[kind] / r->copy_bytes;

        if (r->phases.bytes[kind] > 0)
            printf("  %s %s", phase_name(kind), ratio_text(copies));
    }
    if (is_timed)
        printf(". No launch takes more than %s times a copy of its bytes",
               ratio_text(slowest_phase(r)));
    putchar('\n');
}

void table_print_row(const result *r, const result *above)
{
    const char *number = strrchr(r->step, '/') + 1; // An instructor's own step has a name.

    printf(STEP_COLUMNS, starts_with(r->step, "own/") ? "" : number, r->title, r->shape, r->dtype,
           r->status == STATUS_FAIL ? "FAIL" : status_name(r->status));
    if (r->estimated_for == NO_ESTIMATE)
        printf(ERROR_COLUMN, isnan(r->error) ? "-" : format("%.1e", r->error));
    if (r->estimate.time_us > 0)
        printf(ESTIMATE_COLUMNS, time_text(r->estimate.time_us), ratio_text(r->estimated_copies),
               bytes_text(r->estimate.dram_bytes), bottleneck_title(r->estimate.bound));
    if (has_counts(r))
        counts_print(stdout, &r->counts, r->shown_counters);
    if (!isnan(r->time.median_us)) {
        const char *spread = format("%.1f%%", 100 * r->time.spread);

        if (!has_text(r->baseline))
            printf("   CPU time %s, spread %s", time_text(r->time.median_us), spread);
        else
            printf(TIME_COLUMNS, time_text(r->time.median_us), spread, ratio_text(r->ratio),
                   r->cache);
        if (r->library_ratio > 0)
            printf(" %6s of %s", ratio_text(r->library_ratio), r->library);
        if (r->rate > 0)
            printf(" %6s %s", ratio_text(r->rate), r->unit);
    }
    putchar('\n');
    if (has_phases(r))
        print_phases(r);
    if (above == NULL || r->status != STATUS_FAIL || strcmp(r->note, above->note) != 0)
        print_indented(6, r->note);
    fflush(stdout);
}
