/**
 * @file
 * `./course profile`: what holds a step's kernels back, with the evidence.
 */
#include "commands/commands.h"
#include "driver/day_process.h"
#include "driver/options.h"
#include "driver/step_id.h"
#include "exercises/submission_files.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "profiler/nsight.h"
#include "records/columns.h"
#include "toolchain/build.h"
#include "toolchain/days.h"
#include "toolchain/machine.h"

#include <stdlib.h>
#include <string.h>

static const char *occupancy_cause(const csv_table *s, size_t row)
{
    static const char *const limits[][2] = {{"blocks_by_slots", "its slots for blocks"},
                                            {"blocks_by_threads", "its threads"},
                                            {"blocks_by_registers", "its registers"},
                                            {"blocks_by_shared_memory", "its shared memory"}};
    size_t tightest = 0;

    if (csv_table_number(s, row, "waves") < 1)
        return format("The grid fills only %.0f%% of the card",
                      100 * csv_table_number(s, row, "waves"));
    for (size_t i = 1; i < COUNT_OF(limits); i++)
        if (csv_table_number(s, row, limits[i][0]) < csv_table_number(s, row, limits[tightest][0]))
            tightest = i;
    return format("An SM holds %s of its blocks (%s threads of %s registers), as far as %s will go",
                  csv_table_text(s, row, limits[tightest][0]), csv_table_text(s, row, "threads"),
                  csv_table_text(s, row, "registers"), limits[tightest][1]);
}

static const char *cure_for(const char *finding)
{
    if (*finding == '\0')
        return "This card, or this Nsight Compute, lacks a counter that a verdict needs.";
    if (starts_with(finding, "memory wall: L1"))
        return "Keep more in registers, and look for conflicts and scattered accesses with "
               "--counters.";
    if (starts_with(finding, "memory wall"))
        return "Only fewer bytes can help: fewer trips, or a smaller type.";
    if (starts_with(finding, "instruction"))
        return "Spend fewer instructions on an element: wider accesses, constants for indices.";
    return "No part is kept busy. It needs more warps, or more loads under way in each.";
}

static void print_profile(const csv_table *s, size_t row)
{
    static const char *const evidence[] = {"dram", "l2", "l1", "issue", "warps"};
    const char *finding = csv_table_text(s, row, "verdict");

    printf("\n%s at %s %s: %s x %s, %s on %s\n  Verdict: %s. %s\n  Of their peaks:",
           csv_table_text(s, row, "step"), csv_table_text(s, row, "shape"),
           csv_table_text(s, row, "dtype"), csv_table_text(s, row, "launches"),
           csv_table_text(s, row, "kernel"), time_text(csv_table_number(s, row, "time_ns") / 1e3),
           csv_table_text(s, row, "card"), *finding != '\0' ? finding : "none", cure_for(finding));
    for (size_t i = 0; i < COUNT_OF(evidence); i++)
        printf("%s %s %s", i > 0 ? ";" : "", column_heading(evidence[i]),
               *csv_table_text(s, row, evidence[i]) != '\0' ? column_text(s, row, evidence[i])
                                                            : "unknown");
    if (*csv_table_text(s, row, "dram_bytes") != '\0')
        printf("\n  It moves %s to and from DRAM.",
               bytes_text(csv_table_number(s, row, "dram_bytes")));
    printf("\n  %s.\n", occupancy_cause(s, row));
}

static void print_recorded(const char *typed)
{
    const char *id = step_id_normalise(typed);
    csv_table recorded = {0};
    size_t shown = 0;

    csv_table_read(&recorded, format("%s/docs/results/profiles.csv", course_root()));
    for (size_t row = 0; row < recorded.count; row++) {
        if (step_id_selects(id, csv_table_text(&recorded, row, "step"))) {
            printf("%s", shown++ == 0
                             ? "These profiles are from the course's record, at its own sizes.\n"
                             : "");
            print_profile(&recorded, row);
        }
    }
    csv_table_free(&recorded);
}

static const char *program_for(const options *o, submission_file *submitted, const build *b)
{
    if (has_text(submitted->file))
        return submission_files_build((submission_file_list){submitted, 1}, b, false).at[0];
    return build_program(b, day_of(step_id_normalise(o->id)));
}

/** Where no profiler can run, prints the simulator's estimate of what holds the kernels back. */
static int print_estimates(options o, submission_file *submitted)
{
    static result_list results;
    const build b = build_for(ESTIMATE_ARCH, true);
    const char *program = program_for(&o, submitted, &b), *typed = o.id;

    o.estimates_for = estimate_card_after(o.estimates_for, NULL);
    o.counters = o.kernels_only = true;
    if (has_text(submitted->file))
        o.id = NULL;
    printf("\nThe simulator estimates what holds the kernels back. %s\n", estimate_caveat());
    day_process_run(program, &o, &results);
    if (results.count == 0)
        fail(EXIT_BAD_INPUT, "%s launches no kernel", typed);
    if (o.csv != NULL)
        results_write_csv(&results, o.csv);
    return results_conclude(&results);
}

static nsight_outcome profile_here(csv_table *profiles, const options *o,
                                   submission_file *submitted)
{
    const machine m = machine_probe();
    const obstacle gpu = gpu_obstacle(&m);

    if (is_obstacle(&gpu) || (o->backend != NULL && strcmp(o->backend, "sim") == 0))
        return (nsight_outcome){is_obstacle(&gpu) ? gpu.cause : "the simulator has no clock"};

    const build b = build_choose("gpu", o->arch);
    const bool is_submission = has_text(submitted->file);
    const char *program = program_for(o, submitted, &b);
    const char *batch = format("%zu", o->batch);
    const char *const settings[][2] = {{"--size", o->size_text},
                                       {"--dtype", o->types_text},
                                       {"--tune", o->tune_text},
                                       {"--batch", o->batch > 0 ? batch : NULL},
                                       {"--op", reduction_name(o->op)}};
    words command = {0};

    WORDS_ADD(&command, program, is_submission ? NULL : o->id);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (settings[i][1] != NULL)
            WORDS_ADD(&command, settings[i][0], settings[i][1]);
    progress("Profiling %s", o->id);

    const nsight_outcome outcome = nsight_profile(profiles, command);
    progress_clear();
    return outcome;
}

int command_profile(int argc, char **argv)
{
    static csv_table profiles;
    const options o = options_parse(argc, argv, argv[0], FOR_PROFILE);

    if (o.id == NULL)
        fail(EXIT_BAD_INPUT, "%s needs an ID, such as day19/diagnose", argv[0]);

    submission_file submitted = one_submission_file(o.id);
    if (!has_text(submitted.file))
        find_steps(o.id); // Refuses an ID that names nothing.

    const nsight_outcome outcome = profile_here(&profiles, &o, &submitted);
    if (outcome.failed_status != 0)
        fail(outcome.failed_status == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED, "%s",
             outcome.why_not);
    if (outcome.why_not != NULL) {
        printf("Cannot profile here: %s.\n", outcome.why_not);
        if (!has_text(submitted.file))
            print_recorded(o.id);
        return print_estimates(o, &submitted);
    }
    if (profiles.count == 0)
        fail(EXIT_BAD_INPUT, "%s launched no kernel", o.id);
    for (size_t row = 0; row < profiles.count; row++)
        print_profile(&profiles, row);
    if (o.csv != NULL)
        csv_table_write(&profiles, o.csv);
    return EXIT_SUCCESS;
}
