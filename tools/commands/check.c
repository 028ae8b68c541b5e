/**
 * @file
 * `./course check`: grades the workspace's submissions or the files given, or shows the progress.
 */
#include "class/feedback.h"
#include "class/fingerprint.h"
#include "class/gradebook.h"
#include "class/gradescope.h"
#include "class/summary.h"
#include "commands/commands.h"
#include "driver/options.h"
#include "exercises/health.h"
#include "exercises/progress_report.h"
#include "exercises/report.h"
#include "exercises/sandbox.h"
#include "exercises/submission_files.h"
#include "exercises/submissions.h"
#include "exercises/workspace.h"
#include "host/card.h"
#include "host/fail.h"
#include "host/output_file.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *csv, *gradescope, *class, *backend, *replay;
    const char *roster, *points, *gradebook, *feedback, *summary;
    seed_range seeds;
    unsigned seconds;
    bool is_unconfined;
    estimate_card estimates_for;
} settings;

static const char usage[] =
    "[ID [FILE...]] [OPTION...]\n\n"
    "Grades your file of an exercise, or each of the files given. It needs no GPU.\n"
    "The ID of a day or a track grades all that you have started there.\n"
    "A day's challenges have an ID of their own, such as day16/challenges.\n"
    "With no ID, it shows your progress and what comes next.\n\n"
    "  --class PATH       grade a class: a download of Canvas or Moodle, or a folder for\n"
    "                     each student, as a folder or a zip file\n"
    "  --roster FILE      the CSV file of who is in the class\n"
    "  --points FILE      what the exercises are worth (default: points.txt, or 1 each)\n"
    "  --gradebook FILE   write a row for each student, for Canvas or Moodle to import,\n"
    "                     and beside it a summary and a folder of feedback\n"
    "  --feedback FOLDER  where the students' pages of feedback go\n"
    "  --csv FILE         write a row for each file, and for each exercise that has none\n"
    "  --replay FILE      write a page on which you step through a block of your kernel\n"
    "  --gradescope FILE  write the grades as Gradescope's results.json\n"
    "  --seed NUMBER      of the input that is new each time; 1..20 tries each of those\n"
    "  --timeout SECONDS  of work that a file's program may do (default: 10, or more\n"
    "                     on a slow machine)\n"
    "  --unconfined       let the files read and write whatever you can\n"
    "  --backend gpu|sim  whether a GPU adds the time (default: if one works)\n"
    "  --estimate         add an estimate of its time on an H100, which is not graded\n"
    "  --card h100|h200   the same, for that card";

static seed_range parse_seeds(const char *text)
{
    enum { MAX_SEEDS = 1000 };
    const char *dots = strstr(text, "..");
    const size_t first = parse_number(
        "--seed", dots != NULL ? format("%.*s", (int)(dots - text), text) : text, 0, SIZE_MAX);
    const size_t most = first < SIZE_MAX - MAX_SEEDS ? first + MAX_SEEDS - 1 : SIZE_MAX;

    return (seed_range){first, dots != NULL ? parse_number("--seed's range", dots + 2, first, most)
                                            : first};
}

/** The path with `ending` in place of its extension. */
static const char *beside(const char *path, const char *ending)
{
    const char *dot = strrchr(name_of(path), '.');

    return format("%.*s%s", (int)(dot != NULL ? (size_t)(dot - path) : strlen(path)), path, ending);
}

static settings parse_settings(int argc, char **argv)
{
    static const struct option known[] = {
        {"csv", required_argument, NULL, 'c'},      {"seed", required_argument, NULL, 's'},
        {"timeout", required_argument, NULL, 't'},  {"backend", required_argument, NULL, 'b'},
        {"class", required_argument, NULL, 'k'},    {"roster", required_argument, NULL, 'r'},
        {"points", required_argument, NULL, 'p'},   {"gradebook", required_argument, NULL, 'o'},
        {"feedback", required_argument, NULL, 'f'}, {"gradescope", required_argument, NULL, 'g'},
        {"replay", required_argument, NULL, 'R'},   {"estimate", no_argument, NULL, 'e'},
        {"card", required_argument, NULL, 'a'},     {"unconfined", no_argument, NULL, 'u'},
        {"help", no_argument, NULL, 'h'},           {0}};
    settings s = {.seeds = fresh_seed()};

    for (int code; (code = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (code == 'c')
            s.csv = optarg;
        else if (code == 'g')
            s.gradescope = optarg;
        else if (code == 'R')
            s.replay = optarg;
        else if (code == 'k')
            s.class = optarg;
        else if (code == 'r')
            s.roster = optarg;
        else if (code == 'p')
            s.points = optarg;
        else if (code == 'o')
            s.gradebook = optarg;
        else if (code == 'f')
            s.feedback = optarg;
        else if (code == 's')
            s.seeds = parse_seeds(optarg);
        else if (code == 'u')
            s.is_unconfined = true;
        else if (code == 't')
            s.seconds = parse_number("--timeout", optarg, 1, 3600);
        else if (code == 'b')
            s.backend = parse_backend(optarg);
        else if (code == 'e' || code == 'a')
            s.estimates_for = estimate_card_after(s.estimates_for, optarg);
        else if (code == 'h')
            show_usage(argv[0], usage, EXIT_SUCCESS);
        else
            fail(EXIT_BAD_INPUT, "'%s --help' lists the options that it takes", argv[0]);
    }
    output_check(s.csv, CSV_OUTPUT, argv);
    output_check(s.replay, REPLAY_OUTPUT, argv);
    output_check(s.gradescope, JSON_OUTPUT, argv);
    output_check(s.gradebook, GRADEBOOK_OUTPUT, argv);
    if (s.class == NULL && (s.roster != NULL || s.gradebook != NULL || s.feedback != NULL))
        fail(EXIT_BAD_INPUT,
             "--roster, --gradebook and --feedback are for a class. Name it with --class");
    if (s.gradebook != NULL && !starts_with(s.gradebook, "/dev/")) {
        s.summary = beside(s.gradebook, "_summary.txt");
        s.feedback = s.feedback != NULL ? s.feedback : beside(s.gradebook, "_feedback");
    }
    output_check(s.summary, SUMMARY_OUTPUT, argv);
    return s;
}

/** The workspace's submissions. With `is_for_record`, unstarted exercises count as missing. */
static submission_list workspace_files(const char *typed, bool is_for_record)
{
    const exercise_range range = select_exercises(typed);
    submission_list list = {submissions_allocate(range.count)};

    for (const exercise *e = range.first; e < range.first + range.count; e++) {
        if (workspace_standing(e) != NOT_STARTED)
            list.items[list.count++] = (submission){e, workspace_file(e)};
        else if (is_for_record)
            list.items[list.count++] = submission_missing(e);
    }
    if (list.count == 0)
        fail(EXIT_BAD_INPUT, "you have no file for that yet. './course start %s' writes one",
             exercise_name(range.first));
    if (list.count < range.count)
        printf("%zu of these %zu exercises are not started, and are left out.\n",
               range.count - list.count, range.count);
    return list;
}

static submission_list given_files(const char *typed, char *const *files, size_t count)
{
    const exercise_range range = select_exercises(typed);
    const submission_list list = {submissions_allocate(count), count};

    if (range.count > 1)
        fail(EXIT_BAD_INPUT,
             "'%s' has %zu exercises. Name the one that the files are for, such as %s", typed,
             range.count, range.first->id);
    if (count == 1 && access(files[0], R_OK) != 0)
        fail(EXIT_BAD_INPUT, "cannot read '%s': %s", files[0], strerror(errno));
    for (size_t i = 0; i < count; i++)
        list.items[i] = (submission){range.first, format("%s", files[i])};
    return list;
}

static submission_list choose_files(char *const *typed, size_t count, const settings *s)
{
    static submission_file_list submissions;

    if (count > 1)
        return given_files(typed[0], typed + 1, count - 1);
    submissions = submission_files_at(typed[0]);
    if (submissions.count == 0)
        return workspace_files(typed[0], s->csv != NULL || s->gradescope != NULL);

    const submission_list list = {submissions_allocate(submissions.count), submissions.count};
    for (size_t i = 0; i < submissions.count; i++) {
        const exercise *its_step = &submissions.files[i].step;

        list.items[i] = (submission){
            is_custom_problem(its_step) ? its_step : select_exercises(its_step->id).first,
            submissions.files[i].file};
    }
    return list;
}

/** Whether to use the sandbox, for files in `folder`. Ends the program if it is unavailable for
 * others' files. */
static bool choose_confinement(const settings *s, bool grades_others, const char *folder)
{
    const char *obstacle = s->is_unconfined ? "" : sandbox_obstacle(folder);

    if (has_text(obstacle) && grades_others)
        fail_machine(
            "the students' files cannot be confined, since %s.\nThey could read and change "
            "all that you can. To grade them all the same, add --unconfined",
            obstacle);
    return !s->is_unconfined && !has_text(obstacle);
}

static void grade_all(const submission_list *list, const settings *s, bool grades_others)
{
    const bool is_confined = choose_confinement(
        s, grades_others,
        s->class == NULL && has_text(list->items->file) ? folder_of(list->items->file) : NULL);
    const unsigned seconds = s->seconds > 0 ? s->seconds : USUAL_SECONDS * health_slowness();
    const build chosen = build_choose(s->backend, 0);
    const bool estimates_challenges =
        chosen.simulated && !grades_others && is_challenge(list->items->exercise);
    const grader simulator = {build_for(ARCH_WITHOUT_CARD, true),
                              s->seeds,
                              seconds,
                              is_confined,
                              s->estimates_for,
                              estimates_challenges,
                              .replay = s->replay};
    const grader gpu = {chosen, s->seeds, seconds, is_confined};

    for (submission *item = list->items; item < list->items + list->count && s->class == NULL;
         item++)
        item->student_folder = workspace_folder_of(item->exercise, item->file);
    submissions_grade(list->items, list->count, &simulator, chosen.simulated ? NULL : &gpu);
}

static bool has_estimates(const submission_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].estimate.card != NO_ESTIMATE)
            return true;
    return false;
}

static void show_student_grades(const submission_list *list)
{
    const exercise *newly_passed = NULL;
    size_t passed = 0;

    for (const submission *item = list->items; item < list->items + list->count; item++) {
        if (list->count == 1)
            report_in_full(stdout, item);
        else
            report_briefly(item);
        passed += item->grade.outcome == PASSES;
        if (!submission_is_current(item))
            printf("%s was saved while it was graded. Check it again.\n",
                   from_current_folder(item->file));
        else if (item->grade.outcome == PASSES &&
                 is_same_file(item->file, workspace_file(item->exercise)))
            workspace_mark_passed(newly_passed = item->exercise, item->grade.level);
    }
    if (list->count > 1 && has_estimates(list))
        printf("\n%s\n", estimate_caveat());
    if (list->count > 1)
        printf("\n%zu passed, %zu failed\n", passed, list->count - passed);
    if (newly_passed != NULL && newly_passed == exercise_of(newly_passed->id))
        progress_print_next(newly_passed);
}

static void show_class_grades(const class_work *c, const points_table *points)
{
    FOR_STUDENTS(s, c)
    {
        printf("%s%s\n", s > c->students ? "\n" : "", s->name);
        for (size_t k = 0; k < c->exercises.count; k++)
            report_briefly(&s->submissions[k]);
    }
    puts("\nScores");
    FOR_STUDENTS(s, c)
    printf("%3zu of %zu  %s%s\n", class_score(c, s), c->exercises.count, s->name,
           points->count > 0 ? format(": %s points", points_text(class_points_earned(c, s, points)))
                             : "");
    putchar('\n');
    summary_print(stdout, c, points);
}

/** Writes the files that any grading can have, and returns the exit status. `c` may be NULL. */
static int conclude(const submission_list *list, const class_work *c, const points_table *points,
                    const settings *s)
{
    const bool is_estimated = s->estimates_for != NO_ESTIMATE || has_estimates(list);
    csv_table rows = {0};
    int status = EXIT_SUCCESS;

    for (size_t row = 0; row < list->count; row++) {
        const submission *item = &list->items[row];

        status = item->grade.outcome == PASSES ? status : EXIT_FAILED;
        report_as_row(&rows, item, s->seeds.first);
        if (c != NULL) {
            csv_table_set(&rows, row, "student", item->student);
            csv_table_set(&rows, row, "score",
                          format("%zu", class_score(c, &c->students[row / c->exercises.count])));
            csv_table_set(&rows, row, "out_of", format("%zu", c->exercises.count));
            csv_table_set(&rows, row, "same_code",
                          item->same_code > 0 ? format("%zu", item->same_code) : "");
        }
        csv_table_set(&rows, row, "points", points_text(points_earned(points, item)));
        csv_table_set(&rows, row, "points_possible",
                      points_text(points_possible(points, item->exercise)));
        if (is_estimated)
            estimate_set_in_row(&rows, row, &item->estimate.total);
    }
    fflush(stdout); // --csv or --gradescope may name /dev/stdout.
    if (s->csv != NULL)
        csv_table_write(&rows, s->csv);
    csv_table_free(&rows);
    if (s->gradescope != NULL)
        gradescope_write(s->gradescope, list, points);
    return status;
}

static int check_class(const char *typed, const settings *s, char *const *command_line)
{
    const exercise_range set = typed != NULL ? select_exercises(typed) : required_exercises();
    const points_table points = points_read(s->points, set);
    class_work c = class_collect(s->class, s->roster, set, choose_confinement(s, true, NULL));

    if (s->gradescope != NULL && c.count > 1)
        fail(EXIT_BAD_INPUT, "--gradescope is for one student, and '%s' has several", s->class);
    if (s->gradebook != NULL && s->roster == NULL && c.students->platform == MOODLE)
        fputs("note: Moodle knows a student by an email address or an ID number, which only "
              "--roster can "
              "add to the gradebook.\n",
              stderr);
    if (s->feedback != NULL)
        feedback_check(s->feedback, &c, command_line);
    grade_all(&c.list, s, true);
    class_conclude(&c);
    show_class_grades(&c, &points);

    const int status = conclude(&c.list, &c, &points, s);
    if (s->gradebook != NULL)
        gradebook_write(s->gradebook, &c, &points);
    if (s->feedback != NULL)
        feedback_write(s->feedback, &c, &points);
    if (s->summary != NULL) {
        summary_write(s->summary, &c, &points);
        fprintf(stderr, "Wrote '%s', '%s' and the pages in '%s'.\n", s->gradebook, s->summary,
                s->feedback);
    }
    return status;
}

static int check_files(char *const *typed, size_t count, const settings *s)
{
    const submission_list list = choose_files(typed, count, s);
    const points_table points = points_read(s->points, (exercise_range){list.items->exercise, 1});

    if (s->replay != NULL && list.count > 1)
        fail(EXIT_BAD_INPUT, "--replay shows one file, and these are %zu. Name one", list.count);
    grade_all(&list, s, count > 2); // Several files for one exercise are those of several students.
    show_student_grades(&list);
    if (s->replay != NULL)
        printf("Wrote the replay '%s'.\n", s->replay);
    for (submission *item = list.items; item < list.items + list.count; item++)
        if (points_earned(&points, item) > 0 && item->grade.outcome != PASSES &&
            fingerprint_of_file(item->file) == fingerprint_of_starter(item->exercise))
            submission_mark_untouched(item);
    return conclude(&list, NULL, &points, s);
}

int command_check(int argc, char **argv)
{
    const settings s = parse_settings(argc, argv);
    const size_t word_count = argc - optind;

    if (s.class != NULL && word_count > 1)
        fail(EXIT_BAD_INPUT,
             "--class finds the files itself. Name only an exercise, a track or a day");
    if (s.replay != NULL && (s.class != NULL || word_count == 0))
        fail(EXIT_BAD_INPUT, "--replay shows one file. Name its exercise, and no class");
    if (s.class != NULL)
        return check_class(argv[optind], &s, argv);
    if (word_count > 0)
        return check_files(argv + optind, word_count, &s);
    if (s.csv != NULL || s.gradescope != NULL)
        fail(EXIT_BAD_INPUT, "%s is for grades. Name an exercise, a track or a day",
             s.csv != NULL ? "--csv" : "--gradescope");
    progress_print();
    return EXIT_SUCCESS;
}
