/**
 * @file
 * The options that `./course sim` and `./course with` share. A simulated program gets them through
 * its environment.
 */
#ifndef TOOLS_COMMANDS_SIM_OPTIONS_H
#define TOOLS_COMMANDS_SIM_OPTIONS_H

#include <stdbool.h>

/** Whether `word` is one of these options. `takes_next` says if the next word is its value. */
bool is_sim_option(const char *word, bool *takes_next);

/**
 * Parses options up to the first other word, and leaves `optind` there. Returns the architecture to
 * build for, or 0 for the card's. `command_line` has all of the command's words, and `usage` is the
 * start of the help.
 */
int sim_options_parse(int argc, char **argv, char *const *command_line, const char *usage);

#endif
