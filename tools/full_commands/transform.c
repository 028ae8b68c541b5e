/**
 * @file
 * `./course transform`: builds day 20's `.npy` tool for the backend, and hands over to it.
 */
#include "commands/commands.h"
#include "host/fail.h"
#include "toolchain/build.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int command_transform(int argc, char **argv)
{
    const build b = build_choose(NULL, 0);
    const char *program = build_program(&b, "fwt-transform");

    (void)argc;
    execv(program, argv);
    fail(EXIT_FAILED, "cannot start %s: %s", program, strerror(errno));
}
