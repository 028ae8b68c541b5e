/**
 * @file
 * `./course handout`: writes a students' edition, with no solutions.
 */
#include "commands/commands.h"
#include "exercises/health.h"
#include "exercises/report.h"
#include "exercises/starter.h"
#include "exercises/submissions.h"
#include "handout/code.h"
#include "handout/pages.h"
#include "host/card.h"
#include "host/fail.h"
#include "host/output_file.h"
#include "host/process.h"
#include "toolchain/days.h"

#include <dirent.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "FOLDER [ID...]\n\n"
    "Writes a students' edition into a new folder: lessons, starters and check, with no "
    "solutions.\n"
    "An ID is a day, a track, an exercise, challenges such as day16/challenges, or the folder of\n"
    "an exercise of your own. The default is all six days, without their challenges.";

static void require_room(const char *folder)
{
    DIR *listing = opendir(folder);
    size_t entries = 0;

    if (listing == NULL && errno != ENOENT)
        fail(EXIT_BAD_INPUT, "cannot use '%s': %s", folder, strerror(errno));
    while (listing != NULL && readdir(listing) != NULL)
        entries++;
    if (entries > 2) // Every folder has . and ..
        fail(EXIT_BAD_INPUT, "'%s' is not empty, and is left as it is. Name a new folder", folder);
    if (listing != NULL)
        closedir(listing);
}

static void put_starter(FILE *to, const void *own)
{
    starter_put(to, own, NULL);
}

/** The course's tests hold its own exercises to the same: the starter fails, and the solution
 * passes. */
static void try_custom_problem(const exercise *own)
{
    enum { SOLUTION, STARTER, FILES };
    enum { SEEDS = 20 };
    submission *tried = submissions_allocate(FILES);

    tried[SOLUTION] = (submission){own, exercise_source(own)};
    tried[STARTER] = (submission){own, format("%s/starter.cu", scratch_folder())};
    output_write(tried[STARTER].file, put_starter, own);
    submissions_grade(tried, FILES,
                      &(grader){build_for(ARCH_WITHOUT_CARD, true),
                                {1, SEEDS},
                                USUAL_SECONDS * health_slowness()},
                      NULL);
    if (tried[SOLUTION].grade.outcome != PASSES) {
        report_in_full(stderr, &tried[SOLUTION]);
        fail(EXIT_FAILED, "the solution of '%s' does not pass", own->id);
    }
    if (tried[STARTER].grade.outcome == NOT_BUILT)
        fail(EXIT_FAILED,
             "the starter of '%s' does not compile. Does a mark cut out something that is needed "
             "later?\n%s",
             own->id, tried[STARTER].output);
    if (tried[STARTER].grade.outcome == PASSES)
        fail(EXIT_FAILED, "the starter of '%s' passes as it is", own->id);
}

int command_handout(int argc, char **argv)
{
    static edition e;
    words days = {0};

    take_no_options(argc, argv, usage);
    if (optind == argc)
        show_usage(argv[0], usage, EXIT_BAD_INPUT);

    const char *folder = argv[optind++];
    require_room(folder);
    if (optind == argc)
        days = select_days(NULL);
    for (size_t i = 0; i < days.count; i++)
        edition_add(&e, days.at[i]);
    for (; optind < argc; optind++)
        edition_add(&e, argv[optind]);
    if (e.exercise_count == 0)
        fail(EXIT_BAD_INPUT, "there is no exercise among those steps");

    for (size_t i = 0; i < e.exercise_count; i++)
        if (is_custom_problem(e.exercises[i]))
            try_custom_problem(e.exercises[i]);

    // It takes its place only when it is whole, since the lessons are copied with their solutions.
    e.folder = scratch_folder();
    edition_write_code(&e);
    edition_write_pages(&e);
    if (process_run(ARGUMENTS("mkdir", "-p", "--", folder)) != 0 ||
        process_run(ARGUMENTS("cp", "-R", "--", format("%s/.", e.folder), folder)) != 0)
        return EXIT_BAD_INPUT; // It has said why.

    printf("%s has these exercises, and no solution:\n", folder);
    for (size_t i = 0; i < e.exercise_count; i++)
        printf("  %-20s %s\n", e.exercises[i]->id, exercise_title(e.exercises[i]));
    return EXIT_SUCCESS;
}
