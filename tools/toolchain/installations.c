#include "toolchain/installations.h"

#include "host/process.h"

#include <string.h>

/** Runs a command that prints a folder after `opening`, and goes up `levels` from that folder. */
static const char *folder_above(const char *const *command, const char *opening, int levels)
{
    static words asked, answers; // Each sandbox needs these folders, and a question takes 10 ms.
    const char *output, *folder = "", *question = "";

    for (const char *const *word = command; *word != NULL; word++)
        question = format("%s %s", question, *word);
    if (words_have(asked, question))
        return answers.at[words_find(asked, question)];
    process_capture(command, &output);
    for (const char *line; (line = next_line(&output)) != NULL;)
        if (starts_with(line, opening))
            folder = line + strlen(opening);
    for (; levels > 0 && folder[0] == '/'; levels--)
        folder = folder_of(folder);
    WORDS_ADD(&asked, question);
    WORDS_ADD(&answers, folder);
    return folder;
}

const char *installation_of_nvcc(const char *nvcc)
{
    // The line names TOOLKIT/bin.
    return folder_above(ARGUMENTS(nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"),
                        "#$ _HERE_=", 1);
}

const char *installation_of_gcc(const char *gcc)
{
    // The line names PREFIX/lib/gcc/MACHINE/VERSION.
    return folder_above(ARGUMENTS("env", "LC_ALL=C", gcc, "-print-search-dirs"), "install: ", 4);
}
