/**
 * @file
 * `./course crosscheck`: the simulator against Nsight Compute, on every step and on tests/probes/.
 */
#include "agreement.h"
#include "build.h"
#include "commands.h"
#include "days.h"
#include "host/card.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/output_file.h"
#include "host/progress.h"

#include <getopt.h>
#include <stdlib.h>

enum { REQUIRED_PERCENT = 95 };

static const char *parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"csv", required_argument, NULL, 'c'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *csv = NULL;
    int code;

    while ((code = getopt_long(argc, argv, "h", known, NULL)) == 'c')
        output_check(csv = optarg);
    if (code == -1 && optind == argc)
        return csv;
    fprintf(code == 'h' ? stdout : stderr,
            "usage: %s [--csv FILE]\n\nCompares the simulator's counters with Nsight Compute's or, "
            "without a GPU, "
            "with those\nrecorded on an H100. --csv writes the card's counters.\n",
            argv[0]);
    exit(code == 'h' ? EXIT_SUCCESS : EXIT_BAD_INPUT);
}

int command_crosscheck(int argc, char **argv)
{
    static day_list programs;
    static launch_table simulated, measured;
    const char *csv = parse_options(argc, argv);
    build b = build_choose(csv != NULL ? "gpu" : NULL, 0);

    if (b.simulated) {
        b = build_choose("sim", ARCH_WITHOUT_CARD);
        launch_table_read(&measured, path_of("%s/docs/h100_counters.csv", course_root()).chars);
    }
    programs = select_days(NULL);
    *APPEND(programs.names, programs.count) = label_of("probes");
    for (const label *name = programs.names; name < programs.names + programs.count; name++) {
        build_target(&b, label_of("%s_sim", name->chars).chars);
        if (!b.simulated) {
            build_target(&b, name->chars);
            progress("Profiling %s", name->chars);
            launch_table_profile(&measured, b.folder.chars, name->chars);
        }
        progress("Simulating %s", name->chars);
        launch_table_simulate(&simulated, b.folder.chars, name->chars);
    }
    progress_clear();

    const agreement found = compare_launches(&simulated, &measured);
    printf("%zu of %zu kernels (%zu launches) have the same requests, sectors, wavefronts and "
           "conflicts as %s.\n",
           found.agreeing, found.kernels, simulated.count,
           b.simulated ? "on the recorded H100" : "in Nsight Compute");
    for (size_t i = 0; i < measured.count; i++)
        measured.rows[i].kernel = simulated.rows[i].kernel; // The shorter name.
    if (csv != NULL)
        output_write(csv, launch_table_put_csv, &measured);
    return 100 * found.agreeing >= REQUIRED_PERCENT * found.kernels ? EXIT_SUCCESS : EXIT_FAILED;
}
