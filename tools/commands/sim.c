/**
 * @file
 * `./course sim FILE...`: builds a user program, and runs it on the simulator.
 */
#include "commands/commands.h"
#include "commands/sim_options.h"
#include "host/card.h"
#include "host/fail.h"
#include "host/process.h"
#include "toolchain/nvcc_options.h"
#include "toolchain/simulated_toolkit.h"
#include "toolchain/user_program.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SYNOPSIS "FILE... [OPTION...] [-- ARGUMENT...]"

/** Sorts the words before any "--" into this command's and nvcc's. Returns the words after it. */
static const char *const *sort_words(const char *const *next, words *ours, words *for_nvcc)
{
    WORDS_ADD(ours, *next++);
    WORDS_ADD(for_nvcc, NULL);
    for (bool takes_next; *next != NULL && strcmp(*next, "--") != 0;) {
        nvcc_argument a;

        if (is_sim_option(*next, &takes_next)) {
            WORDS_ADD(ours, next[0], takes_next ? next[1] : NULL);
            next += 1 + (takes_next && next[1] != NULL);
        } else if (nvcc_next_argument(&next, &a)) {
            words_add_all(for_nvcc, a.typed);
        }
    }
    return next + (*next != NULL);
}

/** Checks that nvcc's input files exist. Returns the NN of a supported `-arch=sm_NN`, or 0. */
static int check_arguments(const char *command, const char *const *next)
{
    size_t files = 0, arch = 0;

    for (nvcc_argument a; nvcc_next_argument(&next, &a);) {
        if (nvcc_argument_is(&a, "-arch") && starts_with(a.value, "sm_"))
            arch = strtoul(a.value + strlen("sm_"), NULL, 10);
        if (a.name == NULL && access(a.value, R_OK) != 0)
            fail(EXIT_BAD_INPUT, "cannot read '%s': %s%s", a.value, strerror(errno),
                 files > 0 ? ". If it is for your program, put -- before it" : "");
        files += a.name == NULL;
    }
    if (files == 0)
        fail(EXIT_BAD_INPUT, "usage: %s " SYNOPSIS, command);
    return arch >= OLDEST_ARCH && arch < 1000 ? (int)arch : 0;
}

static void outlive_the_program(int number)
{
    (void)number;
}

int command_sim(int argc, char **argv)
{
    words ours = {0}, for_nvcc = {0}, program = {0};
    const char *const *for_program = sort_words((const char *const *)argv, &ours, &for_nvcc);
    const int arch = sim_options_parse(
        (int)ours.count, (char **)ours.at, argv,
        SYNOPSIS
        "\n\nBuilds a whole CUDA program and runs it without a GPU, with counters and bug "
        "reports.\n"
        "It takes .cu, .c and .cpp files. Options that are not listed here, such as -I, -D, -std,\n"
        "-l and -rdc=true, go to nvcc.");
    const int nvcc_arch = check_arguments(argv[0], for_nvcc.at);

    (void)argc;
    simulated_toolkit_enter(arch != 0 ? arch : nvcc_arch);
    WORDS_ADD(&program, user_program_build(for_nvcc.at));
    if (program.count == 0)
        return EXIT_BAD_INPUT;
    words_add_all(&program, for_program);
    signal(SIGINT, outlive_the_program); // What Ctrl-C means is now up to the program.

    const int ending = process_run(program.at);
    if (ending > 128 && ending < 128 + NSIG)
        fprintf(stderr, "error: the program was ended by a signal: %s.\n", strsignal(ending - 128));
    else if (ending > EXIT_FAILED)
        fprintf(stderr, "error: the program exited with status %d.\n", ending);
    return ending == 0 ? EXIT_SUCCESS : EXIT_FAILED;
}
