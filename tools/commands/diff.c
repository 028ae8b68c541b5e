/**
 * @file
 * `./course diff`: what one step changes against another, in code and in counters.
 */
#include "commands/commands.h"
#include "driver/step_id.h"
#include "exercises/catalogue.h"
#include "exercises/submission_files.h"
#include "host/card.h"
#include "host/fail.h"
#include "host/process.h"
#include "records/experiment.h"
#include "sim/public/counts.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "ID [ID] [--size SIZE] [--batch COUNT] [--dtype TYPE]\n\n"
    "Shows what a step changes against the one it builds on, or the second against the first:\n"
    "in code, and in the simulator's counters. A track's ID shows each of its steps in turn.\n"
    "A file of your own may stand for an ID.";

/** Returns the options as arguments for a day's program, which checks their values. */
static words parse_settings(int argc, char **argv)
{
    static const struct option known[] = {{"size", required_argument},
                                          {"batch", required_argument},
                                          {"dtype", required_argument},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    words settings = {0};

    for (int code, which; (code = getopt_long(argc, argv, "h", known, &which)) != -1;) {
        if (code != 0)
            show_usage(argv[0], usage, code == 'h' ? EXIT_SUCCESS : EXIT_BAD_INPUT);
        WORDS_ADD(&settings, format("--%s=%s", known[which].name, optarg));
    }
    if (argc - optind < 1 || argc - optind > 2)
        show_usage(argv[0], usage, EXIT_BAD_INPUT);
    return settings;
}

/** One side of a comparison: a step of the course, or a submission. */
typedef struct {
    submission_file source;
    bool is_submission;
    const char *program; /**< NULL until it has been built. */
} version;

static version version_of(const char *typed)
{
    const submission_file submitted = one_submission_file(typed);

    if (has_text(submitted.file))
        return (version){submitted, true};

    const char *file = file_of_step(typed);
    return (version){{file, {step_id_normalise(file)}}};
}

static csv_table count_step(version *v, words settings)
{
    const exercise *its_step = &v->source.step;
    csv_table rows = {0};

    if (fnmatch("*.c", exercise_source(its_step), 0) == 0)
        return rows;
    if (!has_text(v->program)) {
        const build b = build_choose("sim", ARCH_WITHOUT_CARD);

        v->program = v->is_submission ? submission_file_build_confined(&v->source, &b)
                                      : build_program(&b, day_of(its_step->id));
    }

    experiment e = {.kind = "count", .program = v->program};
    WORDS_ADD(&e.arguments, v->is_submission ? NULL : its_step->id);
    for (size_t i = 0; i < settings.count; i++)
        WORDS_ADD(&e.arguments, settings.at[i]);
    if (v->is_submission ? !submission_file_count(&v->source, e.program, e.arguments, &rows)
                         : experiment_run(&e, &(build){0}, &rows).has_failed)
        exit(rows.count > 0 ? EXIT_FAILED : EXIT_BAD_INPUT);
    for (size_t row = 0; v->is_submission && row < rows.count; row++)
        csv_table_set(&rows, row, "step",
                      v->source.is_given ? name_of(v->source.file)
                                         : format("your %s", its_step->id));
    return rows;
}

static bool is_comparable(const csv_table *a, size_t row_a, const csv_table *b, size_t row_b,
                          const char *column)
{
    return strcmp(csv_table_text(a, row_a, column), csv_table_text(b, row_b, column)) == 0 &&
           *csv_table_text(a, row_a, "launches") != '\0' &&
           *csv_table_text(b, row_b, "launches") != '\0';
}

static const char *factor_text(double from, double to)
{
    if (from == to || from == 0)
        return "";
    return to > 0 && to < from / 100 ? format("%.1e", to / from) : ratio_text(to / from);
}

static void print_counters(const csv_table *before, size_t old, const csv_table *after, size_t new)
{
    printf(
        "\n%-20s %26s %26s\n%-20s %26s %26s   factor\n", "", csv_table_text(before, old, "step"),
        csv_table_text(after, new, "step"), "",
        format("%s %s", csv_table_text(before, old, "shape"), csv_table_text(before, old, "dtype")),
        format("%s %s", csv_table_text(after, new, "shape"), csv_table_text(after, new, "dtype")));
    for (int which = 0; which <= COUNTER_COUNT; which++) {
        const char *name = which < COUNTER_COUNT ? counter_name(which) : "error";
        const double from = csv_table_number(before, old, name),
                     to = csv_table_number(after, new, name);

        if (from != 0 || to != 0)
            printf("%-20s %26s %26s %8s\n", name, csv_table_text(before, old, name),
                   csv_table_text(after, new, name), factor_text(from, to));
    }
}

/** A temporary copy of the file without its `//>` marks, which would only clutter the diff. */
static FILE *without_marks(const char *file)
{
    FILE *copy = scratch_file();
    const source s = source_read(file);

    for (size_t i = 0; i < s.count; i++)
        if (mark_in(s.lines[i]) == NULL)
            fprintf(copy, "%s\n", s.lines[i]);
    return copy;
}

static void show_code(const char *first, const char *second)
{
    FILE *before = without_marks(first), *after = without_marks(second);

    if (process_run(ARGUMENTS("diff", "--unified", "--color=auto", "--label",
                              from_current_folder(first), "--label", from_current_folder(second),
                              descriptor_path(before), descriptor_path(after))) > 1)
        fail(EXIT_FAILED, "diff could not compare the two files");
    fclose(before);
    fclose(after);
}

/** Returns whether the two versions have counts at any size in common. */
static bool show_counters(version *first, version *second, words settings)
{
    csv_table before = count_step(first, settings), after = count_step(second, settings);
    bool is_shown = false;

    // Steps with no type in common are compared all the same: the type is then the change.
    for (int any_type = 0; any_type < 2 && !is_shown; any_type++) {
        for (size_t old = 0; old < before.count; old++) {
            for (size_t row = 0; row < after.count; row++) {
                if (is_comparable(&before, old, &after, row, "size") &&
                    (any_type || is_comparable(&before, old, &after, row, "dtype"))) {
                    print_counters(&before, old, &after, row);
                    is_shown = true;
                }
            }
        }
    }
    csv_table_free(&before);
    csv_table_free(&after);
    return is_shown;
}

/**
 * Compares at the exercise's counted shape, which shows its idea as the default sizes may not.
 * False unless `second` is an exercise, and `first` is its parent or another version of it.
 */
static bool show_counters_as_graded(version *first, version *second)
{
    const char *before = first->source.step.id, *id = second->source.step.id;
    const exercise *e = exercise_of(id);

    if (e == NULL ||
        (strcmp(id, before) != 0 && (is_problem(e) || strcmp(parent_of(id), before) != 0)))
        return false;

    words settings = {0};
    WORDS_ADD(&settings, format("--size=%s", size_option(e->counted)),
              e->counted.batch > 0 ? format("--batch=%zu", e->counted.batch) : NULL);
    return show_counters(first, second, settings);
}

static void show_change(const char *before, const char *after, words settings)
{
    version versions[] = {version_of(before), version_of(after)}, *first = versions,
            *second = versions + 1;

    show_code(first->source.file, second->source.file);
    if ((settings.count == 0 && show_counters_as_graded(first, second)) ||
        show_counters(first, second, settings))
        puts("");
    else
        puts("\nNo counters: one of them runs on the CPU, or they take no size in common. Try "
             "--size.\n");
}

/** Returns false if the step opens its track, and so has nothing to be compared with. */
static bool show_against_parent(const exercise *its_step, const char *file, words settings)
{
    const char *parent = is_problem(its_step) ? "" : parent_of(its_step->id);

    if (has_text(parent))
        show_change(parent, file, settings);
    return has_text(parent);
}

/** Shows each given file of a problem against the one before it. False if `typed` names no problem.
 */
static bool show_solutions(const char *typed, words settings)
{
    const submission_file_list given = solution_files_of(typed);
    size_t shown = 0;

    for (size_t i = 1; i < given.count; i++) {
        if (strcmp(given.files[i - 1].step.id, given.files[i].step.id) != 0)
            continue;
        show_change(given.files[i - 1].file, given.files[i].file, settings);
        shown++;
    }
    free(given.files);
    if (shown == 0 && challenges_of(typed).count > 0)
        fail(EXIT_BAD_INPUT,
             "a handout has no solution to compare with. Name two files of your own");
    return shown > 0;
}

int command_diff(int argc, char **argv)
{
    static submission_file_list submissions;
    const words settings = parse_settings(argc, argv);
    size_t shown = 0;

    if (argc - optind == 2) {
        show_change(argv[optind], argv[optind + 1], settings);
        return EXIT_SUCCESS;
    }

    submissions = submission_files_at(argv[optind]);
    if (submissions.count == 0 && show_solutions(argv[optind], settings))
        return EXIT_SUCCESS;
    for (size_t i = 0; i < submissions.count; i++)
        shown +=
            show_against_parent(&submissions.files[i].step, submissions.files[i].file, settings);

    const words files = submissions.count == 0 ? find_steps(argv[optind]) : (words){0};
    for (size_t i = 0; i < files.count; i++)
        shown +=
            show_against_parent(&(exercise){step_id_normalise(files.at[i])}, files.at[i], settings);
    if (shown == 0)
        fail(EXIT_BAD_INPUT, "%s %s. Name the step or file to compare it with as well",
             submissions.count > 0 ? argv[optind] : step_id_normalise(argv[optind]),
             submissions.count > 0 && is_problem(&submissions.files->step) ? "builds on no step"
                                                                           : "opens its track");
    return EXIT_SUCCESS;
}
