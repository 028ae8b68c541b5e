#include "crosscheck/launch_table.h"

#include "host/csv_table.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "profiler/nsight.h"
#include "toolchain/folders.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const counter compared_counters[COMPARED_COUNT] = {GLOBAL_REQUESTS, GLOBAL_SECTORS,
                                                   SHARED_WAVEFRONTS, BANK_CONFLICTS};

/** Nsight Compute's names for them. Each goes on with `_op_ld.sum` or `_op_st.sum`. */
static const char *const metrics[COMPARED_COUNT] = {
    "l1tex__t_requests_pipe_lsu_mem_global",
    "l1tex__t_sectors_pipe_lsu_mem_global",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared",
};

/** What `cp.async` spends on shared memory is in neither, and has these names of its own. */
static const char *const copy_metrics[COMPARED_COUNT] = {
    [2] = "sm__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_ldgsts.sum",
    [3] = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ldgsts.sum",
};

#define ADDRESS_METRIC "memory_l1_wavefronts_shared"

/** Nsight Compute has loads and stores apart, and the simulator's files have their sum. */
static uint64_t count_of(const csv_table *s, size_t row, int which)
{
    const double sum = csv_table_number(s, row, counter_name(compared_counters[which]));
    const double loads = csv_table_number(s, row, format("%s_op_ld.sum", metrics[which]));
    const double stores = csv_table_number(s, row, format("%s_op_st.sum", metrics[which]));
    const double copies =
        copy_metrics[which] != NULL ? csv_table_number(s, row, copy_metrics[which]) : 0;

    return (uint64_t)fmax(isnan(sum) ? loads + stores + fmax(copies, 0) : sum, 0);
}

static const char *either(const char *first, const char *second)
{
    return *first != '\0' ? first : second;
}

static void read_rows(launch_table *table, const char *csv, const char *program)
{
    csv_table s = {0};

    if (!csv_table_read(&s, csv))
        fail(EXIT_FAILED, "cannot read '%s': %s", csv, strerror(errno));
    for (size_t i = 0; i < s.count; i++) {
        launch_row row = {
            .program = either(csv_table_text(&s, i, "program"), program),
            .kernel = either(csv_table_text(&s, i, "kernel"), csv_table_text(&s, i, "Kernel Name")),
            .source = name_of(csv_table_text(&s, i, "source")),
        };

        for (int which = 0; which < COMPARED_COUNT; which++)
            row.counts.of[compared_counters[which]] = count_of(&s, i, which);
        row.address_wavefronts = (uint64_t)fmax(csv_table_number(&s, i, ADDRESS_METRIC), 0);
        if (has_text(row.kernel)) // Nsight Compute's first row holds the units.
            *APPEND(table->rows, table->count) = row;
    }
    csv_table_free(&s);
}

void launch_table_read(launch_table *table, const char *csv)
{
    read_rows(table, csv, "");
}

static void run_and_read(launch_table *table, const char *const *command, const char *csv,
                         const char *program)
{
    const char *output, *logged;

    if (process_capture(command, &output) != 0) {
        process_capture(ARGUMENTS("grep", "==", csv), &logged);
        fail(EXIT_FAILED, "cannot count the launches of %s. './course doctor' may know why.\n%s%s",
             program, output, logged);
    }
    read_rows(table, csv, program);
}

// A day's program follows the options; the probes ignore them, and follow the environment.

void launch_table_simulate(launch_table *table, const char *folder, const char *program)
{
    const char *csv = scratch_path();

    setenv("COURSE_SIM_CSV", csv, 1);
    run_and_read(table, ARGUMENTS(format("%s/%s_sim", folder, program), "--once", "--csv", csv),
                 csv, program);
}

void launch_table_profile(launch_table *table, const char *folder, const char *program)
{
    const char *csv = scratch_path();
    const char *wanted = ADDRESS_METRIC;

    for (int i = 0; i < COMPARED_COUNT; i++)
        wanted = format("%s,%s_op_ld.sum,%s_op_st.sum", wanted, metrics[i], metrics[i]);
    for (int i = 0; i < COMPARED_COUNT; i++)
        if (copy_metrics[i] != NULL)
            wanted = format("%s,%s", wanted, copy_metrics[i]);
    run_and_read(table,
                 ARGUMENTS(NCU, "--clock-control=none", "--csv", "--page=raw", "--print-units=base",
                           "--metrics", wanted, "--log-file", csv, format("%s/%s", folder, program),
                           "--once"),
                 csv, program);
}

void launch_table_write(const launch_table *table, const char *csv)
{
    csv_table rows = {0};

    for (const launch_row *r = table->rows; r < table->rows + table->count; r++) {
        const size_t row = csv_table_add_row(&rows);

        csv_table_set(&rows, row, "program", r->program);
        csv_table_set(&rows, row, "kernel", r->kernel);
        for (int i = 0; i < COMPARED_COUNT; i++)
            csv_table_set(&rows, row, counter_name(compared_counters[i]),
                          format("%lu", r->counts.of[compared_counters[i]]));
        csv_table_set(&rows, row, ADDRESS_METRIC, format("%lu", r->address_wavefronts));
    }
    csv_table_write(&rows, csv);
    csv_table_free(&rows);
}
