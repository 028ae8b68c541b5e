/**
 * @file
 * `./course hint`: gives an exercise's next hint.
 */
#include "commands/commands.h"
#include "exercises/hints.h"
#include "exercises/workspace.h"
#include "host/fail.h"

#include <getopt.h>
#include <stdlib.h>

static const char usage[] = "[ID]\n\n"
                            "Gives the next hint for an exercise. With no ID, that is the one "
                            "whose file you have saved last.";

int command_hint(int argc, char **argv)
{
    take_no_options(argc, argv, usage);
    if (argc - optind > 1)
        show_usage(argv[0], usage, EXIT_BAD_INPUT);

    const exercise_range range =
        optind < argc ? select_exercises(argv[optind]) : (exercise_range){workspace_current(), 1};
    if (range.first == NULL)
        fail(EXIT_BAD_INPUT, "every exercise has passed. Name the one that you want a hint for");
    if (range.count > 1)
        fail(EXIT_BAD_INPUT, "'%s' has %zu exercises. Name one, such as %s", argv[optind],
             range.count, range.first->id);
    hints_print_next(range.first);
    return EXIT_SUCCESS;
}
