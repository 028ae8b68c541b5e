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

/** For a command without arguments: ends the program on `--help`, or on anything else. */
void take_no_arguments(int argc, char **argv, const char *purpose);

#endif
