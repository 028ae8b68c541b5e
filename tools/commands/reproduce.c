/**
 * @file
 * `./course reproduce`: measures every table again, and holds it against the record.
 */
#include "commands/commands.h"
#include "host/fail.h"
#include "host/output_file.h"
#include "host/process.h"
#include "host/progress.h"
#include "records/experiment.h"
#include "records/record.h"
#include "records/recorded_times.h"
#include "toolchain/machine.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

typedef struct {
    build gpu;
    estimate_card nearer;
    path folder;
    label driver, toolkit, commit;
    comparison comparison;
    bool has_failed;
} reproduction;

static label first_line_of(const char *const *command)
{
    message output = {0};

    if (process_read(command, collect_line, &output) != 0)
        return label_of("unknown");
    return label_of("%.*s", (int)strcspn(output.chars, "\n"), output.chars);
}

/** A new one each time, so that no earlier result is lost. */
static path make_folder(void)
{
    const time_t now = time(NULL);
    char date[32];

    strftime(date, sizeof date, "%Y-%m-%d-%H%M", localtime(&now));
    mkdir(path_of("%s/reproduced", course_root()).chars, 0777);
    for (int number = 1;; number++) {
        const path folder = path_of("%s/reproduced/%s-%d", course_root(), date, number);

        if (mkdir(folder.chars, 0777) == 0)
            return folder;
        if (errno != EEXIST)
            fail(EXIT_BAD_INPUT, "cannot make '%s': %s", folder.chars, strerror(errno));
    }
}

static bool read_record(csv_table *recorded, estimate_card which, const char *name)
{
    return csv_table_read(recorded, path_of("%s/%s.csv", recorded_folder(which).chars, name).chars);
}

static void reproduce_file(reproduction *r, const experiment *lines, size_t count)
{
    const char *name = lines->name.chars;
    csv_table measured = {0}, recorded = {0};
    message left_out = {0};

    printf("\n%s\n", name);
    fflush(stdout);
    for (const experiment *e = lines; e < lines + count; e++) {
        progress("%s: %s", name, e->arguments.chars);

        const experiment_outcome outcome = experiment_run(e, &r->gpu, &measured);
        progress_clear();
        r->has_failed |= outcome.has_failed;
        if (outcome.left_out.chars[0] != '\0' &&
            strcmp(outcome.left_out.chars, left_out.chars) != 0)
            printf("  left out: %s\n", (left_out = outcome.left_out).chars);
    }
    for (size_t row = 0; row < measured.count; row++) {
        csv_table_set(&measured, row, "driver", r->driver.chars);
        csv_table_set(&measured, row, "toolkit", r->toolkit.chars);
        csv_table_set(&measured, row, "commit", r->commit.chars);
    }
    if (measured.count > 0)
        output_write(path_of("%s/%s.csv", r->folder.chars, name).chars, csv_table_put, &measured);
    if (!read_record(&recorded, r->nearer, name)) // The counts are the same for both cards.
        read_record(&recorded, ESTIMATE_FOR_H100, name);
    if (measured.count > 0 || left_out.chars[0] == '\0') // Otherwise it has said why there is none.
        record_compare(stdout, &measured, &recorded, &r->comparison);
    csv_table_free(&measured);
    csv_table_free(&recorded);
}

static void conclude(reproduction *r)
{
    const comparison *l = &r->comparison;
    const path script = path_of("%s/day19_profile/plots.py", course_root());

    putchar('\n');
    fflush(stdout);
    if (r->gpu.simulated)
        puts("Without a GPU, all times, profiles and plots are left out.");
    else if (process_run(ARGUMENTS("python3", script.chars, r->folder.chars)) != 0)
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
    printf("Your results are in %s\n", from_current_folder(r->folder.chars));
}

static bool is_among(const char *name, char **names, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static void check_names(int argc, char **argv, const experiment_list *all)
{
    message known = {0};

    for (size_t i = 0; i < all->count; i++)
        if (i == 0 || strcmp(all->lines[i].name.chars, all->lines[i - 1].name.chars) != 0)
            known = message_of("%s %s", known.chars, all->lines[i].name.chars);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            printf("usage: %s [NAME...]\n\nMeasures the course's tables again, into a new folder "
                   "under reproduced/, and compares\n"
                   "them with docs/results/. A NAME picks one of those files:\n%s\n",
                   argv[0], known.chars);
            exit(EXIT_SUCCESS);
        }
        if (strchr(argv[i], ' ') != NULL ||
            strstr(message_of("%s ", known.chars).chars, message_of(" %s ", argv[i]).chars) == NULL)
            fail(EXIT_BAD_INPUT, "there are no results named '%s'. There are:%s", argv[i],
                 known.chars);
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
        const char *name = all.lines[first].name.chars;

        while (end < all.count && strcmp(all.lines[end].name.chars, name) == 0)
            end++;
        if (argc == 1 || is_among(name, argv + 1, argc - 1))
            reproduce_file(&r, &all.lines[first], end - first);
    }
    conclude(&r);
    return r.has_failed ? EXIT_FAILED : EXIT_SUCCESS;
}
