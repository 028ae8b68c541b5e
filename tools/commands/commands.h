/**
 * @file
 * The commands of `./course`. Each takes its own name as `argv[0]`, and returns the exit status.
 */
#ifndef TOOLS_COMMANDS_COMMANDS_H
#define TOOLS_COMMANDS_COMMANDS_H

#define COMMAND(name, arguments, purpose) int command_##name(int argc, char **argv);
#define FULL_COMMAND COMMAND
#include "commands/commands.def"
#undef COMMAND
#undef FULL_COMMAND

/**
 * Prints the command's name and `usage`, and exits with the status `ending`. The text goes to the
 * standard error unless that status is 0.
 */
_Noreturn void show_usage(const char *command, const char *usage, int ending);

/** For a command without options: calls show_usage() if there is one. Sets `optind`. */
void take_no_options(int argc, char **argv, const char *usage);

/** For a command without arguments: ends the program on `--help`, or on anything else. */
void take_no_arguments(int argc, char **argv, const char *purpose);

#endif
