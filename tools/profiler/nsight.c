#include "profiler/nsight.h"

#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "toolchain/folders.h"

#include <math.h>
#include <string.h>

#define OF_PEAK ".avg.pct_of_peak_sustained_elapsed"

typedef enum { SUMMED, AVERAGED, OF_THE_LAST } combination;

static const struct {
    const char *column, *metric;
    combination combination;
} metrics[] = {
    {"time_ns", "gpu__time_duration.sum", SUMMED},
    {"dram_bytes", "dram__bytes.sum", SUMMED},
    {"instructions", "smsp__inst_executed.sum", SUMMED},
    {"dram", "dram__throughput" OF_PEAK, AVERAGED},
    {"l2", "lts__throughput" OF_PEAK, AVERAGED},
    {"l1", "l1tex__throughput" OF_PEAK, AVERAGED},
    {"issue", "sm__issue_active" OF_PEAK, AVERAGED},
    {"warps", "sm__warps_active" OF_PEAK, AVERAGED},
    {"threads", "launch__block_size", OF_THE_LAST},
    {"registers", "launch__registers_per_thread", OF_THE_LAST},
    {"waves", "launch__waves_per_multiprocessor", OF_THE_LAST},
    {"blocks_by_slots", "launch__occupancy_limit_blocks", OF_THE_LAST},
    {"blocks_by_threads", "launch__occupancy_limit_warps", OF_THE_LAST},
    {"blocks_by_registers", "launch__occupancy_limit_registers", OF_THE_LAST},
    {"blocks_by_shared_memory", "launch__occupancy_limit_shared_mem", OF_THE_LAST},
};

/** A part that is this busy sets the pace. If none is, the warps are too few to keep any busy. */
enum { SATURATED_PERCENT = 70, STREAMING_PERCENT = 80 };

/** Empty if the card lacks one of the counters: the part that is missing could be the busy one. */
static const char *verdict_of(const csv_table *s, size_t row)
{
    static const char *const parts[][2] = {{"dram", "memory wall: DRAM"},
                                           {"l2", "memory wall: L2"},
                                           {"l1", "memory wall: L1, shared"},
                                           {"issue", "instruction issue"}};
    size_t busiest = 0;

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (isnan(csv_table_number(s, row, parts[i][0])))
            return "";
        if (csv_table_number(s, row, parts[i][0]) > csv_table_number(s, row, parts[busiest][0]))
            busiest = i;
    }
    // All that goes to DRAM goes through L2, which then looks at least as busy.
    if (strcmp(parts[busiest][0], "l2") == 0 &&
        csv_table_number(s, row, "dram") >= STREAMING_PERCENT)
        busiest = 0;
    return csv_table_number(s, row, parts[busiest][0]) >= SATURATED_PERCENT ? parts[busiest][1]
                                                                            : "occupancy";
}

/** Without its namespace, template arguments and parameters. */
static const char *short_name(const char *kernel)
{
    const char *end = kernel + strcspn(kernel, "<("), *start = end;

    while (start > kernel && start[-1] != ' ' && start[-1] != ':')
        start--;
    return format("%.*s", (int)(end - start), start);
}

static size_t row_for(csv_table *profiles, size_t first, const csv_table *problems, size_t problem,
                      const char *kernel)
{
    static const char *const naming[] = {"step",  "title", "shape", "size",
                                         "batch", "dtype", "tune",  "card"};

    for (size_t row = first; row < profiles->count; row++)
        if (strcmp(csv_table_text(profiles, row, "kernel"), kernel) == 0)
            return row;

    const size_t row = csv_table_add_row(profiles);
    for (size_t i = 0; i < COUNT_OF(naming); i++)
        csv_table_set(profiles, row, naming[i], csv_table_text(problems, problem, naming[i]));
    csv_table_set(profiles, row, "kernel", kernel);
    return row;
}

static double so_far(const csv_table *s, size_t row, const char *column)
{
    return isnan(csv_table_number(s, row, column)) ? 0 : csv_table_number(s, row, column);
}

static void add_launch(csv_table *profiles, size_t row, const csv_table *launches, size_t launch)
{
    const double time = csv_table_number(launches, launch, metrics[0].metric);
    const double share = time / (time + so_far(profiles, row, metrics[0].column));

    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        const double old = so_far(profiles, row, metrics[i].column);
        double value = csv_table_number(launches, launch, metrics[i].metric);

        if (metrics[i].combination != OF_THE_LAST)
            value = metrics[i].combination == SUMMED ? old + value : old + share * (value - old);
        csv_table_set(profiles, row, metrics[i].column, isnan(value) ? "" : format("%.6g", value));
    }
    csv_table_set(profiles, row, "launches", format("%.0f", so_far(profiles, row, "launches") + 1));
    csv_table_set(profiles, row, "verdict", verdict_of(profiles, row));
}

void nsight_summarise(csv_table *profiles, const csv_table *problems, const csv_table *launches)
{
    const char *mark = NULL; // The first kernel, which comes again before each problem.
    size_t next_problem = 0, first = profiles->count;

    for (size_t launch = 0; launch < launches->count; launch++) {
        const char *kernel = csv_table_text(launches, launch, "Kernel Name");

        if (*kernel == '\0') // The row of units.
            continue;
        if (mark != NULL && strcmp(kernel, mark) != 0) {
            add_launch(profiles,
                       row_for(profiles, first, problems, next_problem - 1, short_name(kernel)),
                       launches, launch);
            continue;
        }
        mark = kernel;
        first = profiles->count;
        while (next_problem < problems->count &&
               strcmp(csv_table_text(problems, next_problem, "status"), "skip") == 0)
            next_problem++;
        if (++next_problem > problems->count)
            fail(EXIT_FAILED, "Nsight Compute saw more problems than the program ran");
    }
}

nsight_outcome nsight_profile(csv_table *profiles, words command)
{
    const char *log = scratch_path(), *rows = scratch_path();
    const char *wanted = "", *output, *logged;
    words line = {0};

    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        wanted = format("%s%s%s", wanted, i > 0 ? "," : "", metrics[i].metric);
    // By default it would hold the card at its base clock.
    WORDS_ADD(&line, NCU, "--clock-control=none", "--profile-from-start=off", "--csv", "--page=raw",
              "--print-units=base", "--metrics", wanted, "--log-file", log);
    words_add_all(&line, command.at);
    WORDS_ADD(&line, "--profiled", "--csv", rows);

    const int status = process_capture(line.at, &output);
    csv_table problems = {0}, launches = {0};
    if (status == 0 && csv_table_read(&problems, rows) && csv_table_read(&launches, log))
        nsight_summarise(profiles, &problems, &launches);
    process_capture(ARGUMENTS("grep", "==ERROR==", log), &logged);
    output = format("%s%s", output, logged);
    for (size_t row = 0; row < problems.count; row++)
        if (strcmp(csv_table_text(&problems, row, "status"), "skip") == 0)
            fprintf(stderr, "%s skips %s: %s\n", csv_table_text(&problems, row, "step"),
                    csv_table_text(&problems, row, "shape"),
                    csv_table_text(&problems, row, "note"));
    csv_table_free(&problems);
    csv_table_free(&launches);

    if (status == 127)
        return (nsight_outcome){"Nsight Compute's ncu is not on the PATH"};
    if (status == EXIT_LACKS_A_PACKAGE)
        return (nsight_outcome){next_line(&output)};
    if (strstr(output, "ERR_NVGPUCTRPERM") != NULL)
        return (nsight_outcome){
            "you may not read the card's counters; './course doctor' has the cure"};
    if (status == 0)
        return (nsight_outcome){0};
    return (nsight_outcome){format("Nsight Compute ended with status %d:\n%s", status, output),
                            status};
}
