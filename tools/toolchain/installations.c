#include "toolchain/installations.h"

#include "host/process.h"

#include <libgen.h>
#include <string.h>

typedef struct {
    const char *opening;
    path rest_of_line;
} line_search;

static void keep_matching_line(const char *line, void *context)
{
    line_search *search = context;

    if (!starts_with(line, search->opening))
        return;
    line += strlen(search->opening);
    search->rest_of_line = path_of("%.*s", (int)strcspn(line, "\n"), line);
}

/** Runs a command that prints a folder after `opening`, and goes up `levels` from that folder. */
static path folder_above(const char *const *command, const char *opening, int levels)
{
    line_search search = {opening};
    char *folder = search.rest_of_line.chars;

    process_read(command, keep_matching_line, &search);
    for (; levels > 0 && folder[0] == '/'; levels--)
        folder = dirname(folder);
    return path_of("%s", folder);
}

path installation_of_nvcc(const char *nvcc)
{
    // The line names TOOLKIT/bin.
    return folder_above(ARGUMENTS(nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"),
                        "#$ _HERE_=", 1);
}

path installation_of_gcc(const char *gcc)
{
    // The line names PREFIX/lib/gcc/MACHINE/VERSION.
    return folder_above(ARGUMENTS("env", "LC_ALL=C", gcc, "-print-search-dirs"), "install: ", 4);
}
