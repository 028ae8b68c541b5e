/**
 * @file
 * From a kernel's PTX to a program that the machine can run.
 *
 * Loading parses the kernel, and gives its arguments and shared arrays their addresses. It then
 * offers each statement to the families of instructions, finds the reconvergence points, and marks
 * how each result is used. An instruction that no family accepts is no error yet: it becomes one
 * that reports itself if it is ever reached.
 */
#ifndef SIM_OPS_LOAD_H
#define SIM_OPS_LOAD_H

#include "sim/machine/instruction.h"

/** Takes the arguments of program_parse(), and the program is freed in the same way. */
bool program_load(program *p, const module *m, const function *entry, const char *users_file,
                  const char **error);

#endif
