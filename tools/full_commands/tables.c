/**
 * @file
 * `./course tables`: writes the generated parts of the pages afresh.
 */
#include "commands/commands.h"
#include "pages/pages.h"
#include "toolchain/folders.h"

#include <stdio.h>
#include <stdlib.h>

int command_tables(int argc, char **argv)
{
    take_no_arguments(
        argc, argv,
        "Writes the lessons' tables afresh from docs/results/, and their listings from the code.");

    const char *stale = pages_refresh(course_root(), true);
    printf("%s%s\n",
           has_text(stale) ? "Rewrote:"
                           : "Every table is as recorded, and every listing as in the code.",
           stale);
    return EXIT_SUCCESS;
}
