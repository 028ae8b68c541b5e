#include "commands/commands.h"

#include "host/fail.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void show_usage(const char *command, const char *usage, int ending)
{
    fprintf(ending == EXIT_SUCCESS ? stdout : stderr, "usage: %s %s\n", command, usage);
    exit(ending);
}

void take_no_options(int argc, char **argv, const char *usage)
{
    static const struct option known[] = {{"help", no_argument, NULL, 'h'}, {0}};
    const int code = getopt_long(argc, argv, "h", known, NULL);

    if (code != -1)
        show_usage(argv[0], usage, code == 'h' ? EXIT_SUCCESS : EXIT_BAD_INPUT);
}

void take_no_arguments(int argc, char **argv, const char *purpose)
{
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        printf("usage: %s\n\n%s\n", argv[0], purpose);
        exit(EXIT_SUCCESS);
    }
    if (argc > 1)
        fail(EXIT_BAD_INPUT, "%s takes no arguments, and got '%s'", argv[0], argv[1]);
}
