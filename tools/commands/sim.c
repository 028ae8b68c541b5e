/**
 * @file
 * `./course sim FILE...`: runs a user's whole program on the simulator.
 */
#include "commands/commands.h"
#include "commands/sim_options.h"
#include "host/card.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "toolchain/own_program.h"
#include "toolchain/simulated_toolkit.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SYNOPSIS "FILE... [OPTION...] [-- ARGUMENT...]"

typedef struct {
    char **words;
    size_t count;
} word_list;

/**
 * Sorts the words before any "--" into ours and nvcc's. Returns the position of the last word
 * before the program's own arguments.
 */
static int sort_words(int argc, char **argv, word_list *own, word_list *for_nvcc)
{
    int i = 1;

    *APPEND(own->words, own->count) = argv[0];
    for (bool takes_next; i < argc && strcmp(argv[i], "--") != 0; i++) {
        word_list *list = is_sim_option(argv[i], &takes_next) ? own : for_nvcc;

        *APPEND(list->words, list->count) = argv[i];
        if ((takes_next || nvcc_option_takes_value(argv[i])) && i + 1 < argc)
            *APPEND(list->words, list->count) = argv[++i];
    }
    return i < argc ? i : argc - 1;
}

/** Returns the target of an `-arch=sm_NN` among them, if the course has it. Else 0. */
static int check_words(const char *command, const word_list *list)
{
    size_t files = 0, arch = 0;

    for (size_t i = 0; i < list->count; i++) {
        const char *word = list->words[i];
        const char *target =
            starts_with(word, "-arch")
                ? strstr(strchr(word, '=') != NULL || i + 1 == list->count ? word
                                                                           : list->words[i + 1],
                         "sm_")
                : NULL;

        if (target != NULL)
            arch = strtoul(target + strlen("sm_"), NULL, 10);
        if (word[0] == '-') {
            i += nvcc_option_takes_value(word);
            continue;
        }
        if (access(word, R_OK) != 0)
            fail(EXIT_BAD_INPUT, "cannot read '%s': %s%s", word, strerror(errno),
                 files > 0 ? ". If it is for your program, put -- before it" : "");
        files++;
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
    static word_list own, for_nvcc;
    const int last = sort_words(argc, argv, &own, &for_nvcc);
    const int arch = sim_options_parse(
        (int)own.count, own.words, argv,
        SYNOPSIS
        "\n\nBuilds a whole CUDA program and runs it without a GPU, with counters and bug "
        "reports.\n"
        "It takes .cu, .c and .cpp files. Options that are not listed here, such as -I, -D, -std,\n"
        "-l and -rdc=true, go to nvcc.");
    const int nvcc_arch = check_words(argv[0], &for_nvcc);
    path program;

    simulated_toolkit_enter(arch != 0 ? arch : nvcc_arch);
    if (!own_program_build(for_nvcc.words, for_nvcc.count, &program))
        return EXIT_BAD_INPUT;
    argv[last] = program.chars;
    signal(SIGINT, outlive_the_program); // What Ctrl-C means is now up to the program.

    const int ending = process_run((const char *const *)argv + last);
    if (ending > 128 && ending < 128 + NSIG)
        fprintf(stderr, "error: the program was ended by a signal: %s.\n", strsignal(ending - 128));
    else if (ending > EXIT_FAILED)
        fprintf(stderr, "error: the program exited with status %d.\n", ending);
    return ending == 0 ? EXIT_SUCCESS : EXIT_FAILED;
}
