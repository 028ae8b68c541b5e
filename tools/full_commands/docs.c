/**
 * @file
 * `./course docs`: the lessons, the pages and the reference, as HTML.
 */
#include "commands/commands.h"
#include "host/fail.h"
#include "host/process.h"
#include "toolchain/build.h"

#include <stdlib.h>
#include <unistd.h>

int command_docs(int argc, char **argv)
{
    take_no_arguments(argc, argv, "Builds the manual with Doxygen, into build/manual/.");
    if (chdir(course_root()) != 0 ||
        process_run(ARGUMENTS("doxygen", "docs/doxygen/Doxyfile")) != 0)
        fail(EXIT_FAILED, "Doxygen could not build the manual without a warning");
    printf("%s/build/manual/index.html\n", course_root());
    return EXIT_SUCCESS;
}
