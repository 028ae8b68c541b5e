/**
 * @file
 * Running the programs that are built beside the tests.
 */
#ifndef TESTS_SUPPORT_PROGRAMS_H
#define TESTS_SUPPORT_PROGRAMS_H

#include "host/process.h"
#include "toolchain/build.h"

typedef struct {
    int status;
    const char *output; /**< With the errors. */
} outcome;

/** The path of a file in the build folder. */
const char *built(const char *name);

outcome run_program(const char *const *arguments);

/** The program has ended with `exit_status`, and its output has `text`. */
void assert_says(outcome o, int exit_status, const char *text);

/** `RUN("day15_sim", "--size", "3")` */
#define RUN(name, ...) run_program(ARGUMENTS(built(name), __VA_ARGS__))

#endif
