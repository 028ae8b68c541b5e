/**
 * @file
 * `./course with COMMAND...`: runs any command, in which nvcc builds for the simulator.
 */
#include "commands/commands.h"
#include "commands/sim_options.h"
#include "host/fail.h"
#include "toolchain/simulated_toolkit.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define SYNOPSIS "[OPTION...] COMMAND [ARGUMENT...]"

int command_with(int argc, char **argv)
{
    const int arch = sim_options_parse(
        argc, argv, argv,
        SYNOPSIS
        "\n\nRuns a command, such as make or cmake, in which nvcc builds for the simulator. The\n"
        "programs that it builds then run by themselves. --arch is for the build, and the other\n"
        "options are for a program that the command runs.");

    if (optind == argc)
        fail(EXIT_BAD_INPUT, "usage: %s " SYNOPSIS, argv[0]);
    simulated_toolkit_enter(arch);
    execvp(argv[optind], argv + optind);
    fail(EXIT_BAD_INPUT, "cannot start '%s': %s", argv[optind], strerror(errno));
}
