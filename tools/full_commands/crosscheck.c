/**
 * @file
 * `./course crosscheck`: the simulator against Nsight Compute, on every step and on
 * crosscheck/counted_kernels/. With `--estimates`, its estimates against the recorded times.
 */
#include "commands/commands.h"
#include "crosscheck/agreement.h"
#include "crosscheck/recorded_estimates.h"
#include "host/card.h"
#include "host/fail.h"
#include "host/output_file.h"
#include "host/progress.h"
#include "pages/accuracy.h"
#include "toolchain/build.h"
#include "toolchain/days.h"

#include <getopt.h>
#include <stdlib.h>

static const char usage[] =
    "[--estimates] [--csv FILE]\n\n"
    "Compares the simulator's counters with Nsight Compute's or, without a GPU, with those\n"
    "recorded on an H100.\n\n"
    "  --estimates  compare its estimates with the times recorded on an H100 and an H200\n"
    "  --csv FILE   write the card's counters, or each estimate beside its time";

static int check_estimates(const char *csv)
{
    static csv_table rows;

    rows = estimate_recorded_times();
    if (csv != NULL)
        csv_table_write(&rows, csv);
    accuracy_print_misses(stdout, &rows);
    putchar('\n');
    if (accuracy_print(stdout, &rows))
        return EXIT_SUCCESS;
    fail(EXIT_FAILED, "the estimates are less accurate than docs/estimate.md promises");
}

static int check_counters(const char *csv)
{
    static launch_table simulated, measured;
    build b = build_choose(csv != NULL ? "gpu" : NULL, 0);

    if (b.simulated) {
        b = build_choose("sim", ARCH_WITHOUT_CARD);
        launch_table_read(&measured, format("%s/docs/h100_counters.csv", course_root()));
    }

    words programs = select_days(NULL);
    WORDS_ADD(&programs, "probes");
    for (size_t i = 0; i < programs.count; i++) {
        const char *name = programs.at[i];

        build_target(&b, format("%s_sim", name));
        if (!b.simulated) {
            build_target(&b, name);
            progress("Profiling %s", name);
            launch_table_profile(&measured, b.folder, name);
        }
        progress("Simulating %s", name);
        launch_table_simulate(&simulated, b.folder, name);
    }
    progress_clear();

    const agreement found = compare_launches(&simulated, &measured);
    printf("Kernels with the same requests, sectors, wavefronts and conflicts as %s, in all of %zu "
           "launches:\n"
           "  %zu of %zu by the hardware's counters, and %zu of %zu among the probes and days 15 "
           "to 17\n"
           "  %zu of %zu without the wavefronts that it repeats for other reasons than their "
           "addresses\n",
           b.simulated ? "in the record" : "in Nsight Compute", simulated.count,
           found.hardware.agreeing, found.hardware.kernels, found.early.agreeing,
           found.early.kernels, found.by_addresses.agreeing, found.by_addresses.kernels);
    for (size_t i = 0; i < measured.count; i++)
        measured.rows[i].kernel = simulated.rows[i].kernel; // The shorter name.
    if (csv != NULL)
        launch_table_write(&measured, csv);
    if (is_good_enough(&found))
        return EXIT_SUCCESS;
    fail(EXIT_FAILED, "fewer kernels agree than docs/simulator.md requires");
}

int command_crosscheck(int argc, char **argv)
{
    static const struct option known[] = {{"csv", required_argument, NULL, 'c'},
                                          {"estimates", no_argument, NULL, 'e'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    const char *csv = NULL;
    bool of_estimates = false;

    for (int code; (code = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (code == 'c')
            output_check(csv = optarg, CSV_OUTPUT, argv);
        else if (code == 'e')
            of_estimates = true;
        else
            show_usage(argv[0], usage, code == 'h' ? EXIT_SUCCESS : EXIT_BAD_INPUT);
    }
    if (optind < argc)
        show_usage(argv[0], usage, EXIT_BAD_INPUT);
    return of_estimates ? check_estimates(csv) : check_counters(csv);
}
