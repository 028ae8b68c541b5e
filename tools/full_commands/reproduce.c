/**
 * @file
 * `./course reproduce`: measures every table again, and holds it against the record.
 */
#include "commands/commands.h"
#include "crosscheck/record.h"
#include "host/fail.h"
#include "host/process.h"
#include "host/progress.h"
#include "records/experiment.h"
#include "records/recorded_times.h"
#include "toolchain/days.h"
#include "toolchain/machine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

typedef struct {
    build gpu;
    estimate_card nearer;
    const char *folder;
    const char *driver, *toolkit, *commit;
    comparison comparison;
    bool has_failed;
} reproduction;

static const char *first_line_of(const char *const *command)
{
    const char *output = "";

    if (process_capture(command, &output) != 0)
        return "unknown";
    return format("%.*s", (int)strcspn(output, "\n"), output);
}

/** A new one each time, so that no earlier result is lost. */
static const char *make_folder(void)
{
    const time_t now = time(NULL);
    char date[32];

    strftime(date, sizeof date, "%Y-%m-%d-%H%M", localtime(&now));
    mkdir(format("%s/reproduced", course_root()), 0777);
    for (int number = 1;; number++) {
        const char *folder = format("%s/reproduced/%s-%d", course_root(), date, number);

        if (mkdir(folder, 0777) == 0)
            return folder;
        if (errno != EEXIST)
            fail(EXIT_BAD_INPUT, "cannot make '%s': %s", folder, strerror(errno));
    }
}

static bool read_record(csv_table *recorded, estimate_card which, const char *name)
{
    return csv_table_read(recorded, format("%s/%s.csv", recorded_folder(which), name));
}

static void reproduce_file(reproduction *r, const experiment *lines, size_t count)
{
    const char *name = lines->name;
    csv_table measured = {0}, recorded = {0};
    const char *left_out = "";

    printf("\n%s\n", name);
    fflush(stdout);
    for (const experiment *e = lines; e < lines + count; e++) {
        progress("%s: %s", name, or_empty(e->arguments.at[0]));

        const experiment_outcome outcome = experiment_run(e, &r->gpu, &measured);
        progress_clear();
        r->has_failed |= outcome.has_failed;
        if (has_text(outcome.left_out) && strcmp(outcome.left_out, left_out) != 0)
            printf("  left out: %s\n", (left_out = outcome.left_out));
    }
    for (size_t row = 0; row < measured.count; row++) {
        csv_table_set(&measured, row, "driver", r->driver);
        csv_table_set(&measured, row, "toolkit", r->toolkit);
        csv_table_set(&measured, row, "commit", r->commit);
    }
    if (measured.count > 0)
        csv_table_write(&measured, format("%s/%s.csv", r->folder, name));
    if (!read_record(&recorded, r->nearer, name)) // The counts are the same for both cards.
        read_record(&recorded, ESTIMATE_FOR_H100, name);
    if (measured.count > 0 || !has_text(left_out)) // Otherwise it has said why there is none.
        record_compare(stdout, &measured, &recorded, &r->comparison);
    csv_table_free(&measured);
    csv_table_free(&recorded);
}

static void conclude(reproduction *r)
{
    const comparison *l = &r->comparison;
    const char *script = script_of_a_day("plots.py");

    putchar('\n');
    fflush(stdout);
    if (r->gpu.simulated)
        puts("Without a GPU, all times, profiles and plots are left out.");
    else if (process_run(ARGUMENTS("python3", script, r->folder)) != 0)
        puts("The plots are left out: they need python3 and matplotlib.");
    if (l->ratios > 0)
        printf("%zu of %zu ratios are within 5%% of the record, or within their spread.\n",
               l->close_ratios, l->ratios);
    if (l->verdicts > 0)
        printf("%zu of %zu profiles have the recorded verdict.\n", l->equal_verdicts, l->verdicts);
    if (l->counts > 0)
        printf("%zu of %zu counts equal the record. Another compiler may count otherwise.\n",
               l->equal_counts, l->counts);
    if (l->missing > 0)
        printf("%zu of the recorded rows were not measured.\n", l->missing);
    printf("Your results are in %s\n", from_current_folder(r->folder));
}

static void check_names(int argc, char **argv, const experiment_list *all)
{
    static const char usage[] =
        "[NAME...]\n\n"
        "Measures the course's tables again, into a new folder under reproduced/, and compares\n"
        "them with docs/results/. A NAME picks one of those files:";
    const char *known = "";

    for (size_t i = 0; i < all->count; i++)
        if (i == 0 || strcmp(all->lines[i].name, all->lines[i - 1].name) != 0)
            known = format("%s %s", known, all->lines[i].name);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            show_usage(argv[0], format("%s\n%s", usage, known), EXIT_SUCCESS);
        if (strchr(argv[i], ' ') != NULL ||
            strstr(format("%s ", known), format(" %s ", argv[i])) == NULL)
            fail(EXIT_BAD_INPUT, "there are no results named '%s'. There are:%s", argv[i], known);
    }
}

int command_reproduce(int argc, char **argv)
{
    static experiment_list all;

    all = experiments_read();
    check_names(argc, argv, &all);

    const machine m = machine_probe();
    reproduction r = {.gpu = build_choose(NULL, 0),
                      .nearer = nearer_recorded_card(m.card.bytes_per_sm_clock),
                      .toolkit = cuda_version_text(m.toolkit_version)};
    r.folder = make_folder();
    r.commit =
        first_line_of(ARGUMENTS("git", "-C", course_root(), "describe", "--always", "--dirty"));
    if (!r.gpu.simulated) {
        printf("Your %s is set beside our %s, the nearer in how fast its memory is for its SMs.\n",
               m.card.name, r.nearer == ESTIMATE_FOR_H200 ? "H200" : "H100");
        r.driver = first_line_of(
            ARGUMENTS("nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"));
    }

    for (size_t first = 0, end = 0; first < all.count; first = end) {
        const char *name = all.lines[first].name;

        while (end < all.count && strcmp(all.lines[end].name, name) == 0)
            end++;
        if (argc == 1 || words_have((words){(const char *const *)argv + 1, argc - 1}, name))
            reproduce_file(&r, &all.lines[first], end - first);
    }
    conclude(&r);
    return r.has_failed ? EXIT_FAILED : EXIT_SUCCESS;
}
