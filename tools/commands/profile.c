/**
 * @file
 * `./course profile`: what holds a step's kernels back, with the evidence.
 */
#include "commands/commands.h"
#include "driver/day_process.h"
#include "driver/options.h"
#include "driver/step_id.h"
#include "driver/table.h"
#include "exercises/own_files.h"
#include "host/memory.h"
#include "host/output_file.h"
#include "host/process.h"
#include "host/progress.h"
#include "profiler/nsight.h"
#include "records/columns.h"
#include "toolchain/build.h"
#include "toolchain/days.h"
#include "toolchain/machine.h"

#include <stdlib.h>

static message occupancy_cause(const csv_table *s, size_t row)
{
    static const char *const limits[][2] = {{"blocks_by_slots", "its slots for blocks"},
                                            {"blocks_by_threads", "its threads"},
                                            {"blocks_by_registers", "its registers"},
                                            {"blocks_by_shared_memory", "its shared memory"}};
    size_t tightest = 0;

    if (csv_table_number(s, row, "waves") < 1)
        return message_of("The grid fills only %.0f%% of the card",
                          100 * csv_table_number(s, row, "waves"));
    for (size_t i = 1; i < COUNT_OF(limits); i++)
        if (csv_table_number(s, row, limits[i][0]) < csv_table_number(s, row, limits[tightest][0]))
            tightest = i;
    return message_of(
        "An SM holds %s of its blocks (%s threads of %s registers), as far as %s will go",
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
           csv_table_text(s, row, "kernel"),
           time_text(csv_table_number(s, row, "time_ns") / 1e3).chars,
           csv_table_text(s, row, "card"), *finding != '\0' ? finding : "none", cure_for(finding));
    for (size_t i = 0; i < COUNT_OF(evidence); i++)
        printf("%s %s %s", i > 0 ? ";" : "", column_heading(evidence[i]),
               *csv_table_text(s, row, evidence[i]) != '\0' ? column_text(s, row, evidence[i]).chars
                                                            : "unknown");
    if (*csv_table_text(s, row, "dram_bytes") != '\0')
        printf("\n  It moves %s to and from DRAM.",
               bytes_text(csv_table_number(s, row, "dram_bytes")).chars);
    printf("\n  %s.\n", occupancy_cause(s, row).chars);
}

static void print_recorded(const char *typed)
{
    const label id = step_id_normalise(typed);
    csv_table recorded = {0};
    size_t shown = 0;

    csv_table_read(&recorded, path_of("%s/docs/results/profiles.csv", course_root()).chars);
    for (size_t row = 0; row < recorded.count; row++) {
        if (step_id_selects(id.chars, csv_table_text(&recorded, row, "step"))) {
            printf("%s", shown++ == 0
                             ? "These profiles are from the course's record, at its own sizes.\n"
                             : "");
            print_profile(&recorded, row);
        }
    }
    csv_table_free(&recorded);
}

static path program_for(const options *o, const own_file *own, const build *b)
{
    if (own->file.chars[0] != '\0')
        return own_file_build(own, b, false);
    return build_program(b, label_of("%.5s", step_id_normalise(o->id).chars).chars);
}

/** What the simulator can say in a profiler's place. */
static int print_estimates(options o, const own_file *own)
{
    static result_list results;
    const build b = build_for(ESTIMATE_ARCH, true);
    const path program = program_for(&o, own, &b);

    o.estimates_for = estimate_card_after(o.estimates_for, NULL);
    o.counters = o.kernels_only = true;
    if (own->file.chars[0] != '\0')
        o.id = NULL;
    printf("\nThe simulator estimates what holds the kernels back. %s\n", estimate_caveat());
    day_process_run(program.chars, &o, &results);
    if (results.count == 0)
        fail(EXIT_BAD_INPUT, "%s launches no kernel", o.id);
    if (o.csv != NULL)
        results_write_csv(&results, o.csv);
    return results_conclude(&results);
}

static message profile_here(csv_table *profiles, const options *o, const own_file *own)
{
    const machine m = machine_probe();
    const obstacle gpu = gpu_obstacle(&m);

    if (is_obstacle(&gpu) || (o->backend != NULL && strcmp(o->backend, "sim") == 0))
        return is_obstacle(&gpu) ? gpu.cause : message_of("the simulator has no clock");

    const build b = build_choose("gpu", o->arch);
    const bool is_own = own->file.chars[0] != '\0';
    const path program = program_for(o, own, &b);
    const label batch = label_of("%zu", o->batch);
    const char *const settings[][2] = {{"--size", o->size_text},
                                       {"--dtype", o->types_text},
                                       {"--tune", o->tune_text},
                                       {"--batch", o->batch > 0 ? batch.chars : NULL},
                                       {"--op", reduction_name(o->op)}};
    words command = {{program.chars, is_own ? NULL : o->id}, is_own ? 1 : 2};

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (settings[i][1] != NULL)
            words_add_all(&command, ARGUMENTS(settings[i][0], settings[i][1]));
    progress("Profiling %s", o->id);

    const message why = nsight_profile(profiles, command);
    progress_clear();
    return why;
}

int command_profile(int argc, char **argv)
{
    static csv_table profiles;
    const options o = options_parse(argc, argv, argv[0], FOR_PROFILE);

    if (o.id == NULL)
        fail(EXIT_BAD_INPUT, "%s needs an ID, such as day19/diagnose", argv[0]);

    const own_file own = one_own_file(o.id);
    if (own.file.chars[0] == '\0') {
        glob_t steps = find_steps(o.id);

        globfree(&steps);
    }

    const message why = profile_here(&profiles, &o, &own);
    if (starts_with(why.chars, "Nsight Compute ended"))
        fail(strstr(why.chars, "status 2:") != NULL ? EXIT_BAD_INPUT : EXIT_FAILED, "%s",
             why.chars);
    if (why.chars[0] != '\0') {
        printf("Cannot profile here: %s.\n", why.chars);
        if (own.file.chars[0] == '\0')
            print_recorded(o.id);
        return print_estimates(o, &own);
    }
    if (profiles.count == 0)
        fail(EXIT_BAD_INPUT, "%s launched no kernel", o.id);
    for (size_t row = 0; row < profiles.count; row++)
        print_profile(&profiles, row);
    if (o.csv != NULL)
        output_write(o.csv, csv_table_put, &profiles);
    return EXIT_SUCCESS;
}
