/**
 * @file
 * `./course start`: writes starters.
 */
#include "commands/commands.h"
#include "editor/databases.h"
#include "exercises/submission.h"
#include "exercises/workspace.h"
#include "host/card.h"
#include "host/fail.h"

#include <getopt.h>
#include <stdlib.h>

static const char usage[] =
    "[ID]\n\n"
    "Writes an exercise's starter, and prints its path last. It never overwrites a file.\n"
    "The ID of a day or a track starts all of its exercises, and no ID the next one.";

int command_start(int argc, char **argv)
{
    take_no_options(argc, argv, usage);
    if (argc - optind > 1)
        show_usage(argv[0], usage, EXIT_BAD_INPUT);

    const exercise_range range =
        optind < argc ? select_exercises(argv[optind]) : (exercise_range){workspace_next(NULL), 1};
    if (range.first == NULL)
        fail(EXIT_BAD_INPUT, "every exercise has passed, so there is no next one");

    // Build the grader already, so that the first check is as quick as the later ones.
    const build b = build_choose("sim", ARCH_WITHOUT_CARD);
    grader_prepare(&(grader){b, .estimates_challenges = is_challenge(range.first)});

    for (const exercise *e = range.first; e < range.first + range.count; e++) {
        const exercise *awaited =
            workspace_standing(e) == NOT_STARTED ? workspace_awaited(e) : NULL;

        if (awaited != NULL) {
            fprintf(stderr, "%s starts from your answer to %s. Start it once that has passed.\n",
                    e->id, awaited->id);
            if (range.count == 1)
                return EXIT_BAD_INPUT;
            continue;
        }
        if (!workspace_start(e))
            fprintf(stderr,
                    "You have started %s already, and your file is left as it is. For a "
                    "fresh one, move it away first.\n",
                    e->id);
        else if (range.count == 1)
            fprintf(stderr,
                    "The task and the goal are at the top of the file. When you are ready: "
                    "./course check %s\nOr have it checked at every save: ./course watch\n",
                    exercise_name(e));
        puts(workspace_file(e));
        fflush(stdout);
    }
    editor_write_databases();
    return EXIT_SUCCESS;
}
