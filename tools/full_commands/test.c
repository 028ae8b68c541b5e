/**
 * @file
 * `./course test`: builds everything and runs CTest.
 */
#include "commands/commands.h"
#include "host/fail.h"
#include "host/process.h"
#include "host/text.h"
#include "toolchain/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int command_test(int argc, char **argv)
{
    take_no_arguments(argc, argv,
                      "Runs all tests on the simulator, and on the GPU too if one works.");

    const build b = build_choose(NULL, 0);
    const char *jobs = format("%ld", sysconf(_SC_NPROCESSORS_ONLN));

    if (!build_finds_mpi(&b))
        fputs("The tests of several ranks are left out: they need MPI, which './course ranks 2' "
              "installs.\n",
              stderr);
    build_target(&b, "all");
    return process_run(ARGUMENTS("ctest", "--test-dir", b.folder, "--output-on-failure",
                                 "--no-tests=error", "--parallel", jobs)) == 0
               ? EXIT_SUCCESS
               : EXIT_FAILED;
}
