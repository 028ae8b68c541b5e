/**
 * @file
 * Building a user's whole CUDA program for the simulator, from the arguments that nvcc would get.
 *
 * nvcc would pass an odd file name through a shell. So it compiles wrappers that include the files.
 */
#ifndef TOOLS_TOOLCHAIN_USER_PROGRAM_H
#define TOOLS_TOOLCHAIN_USER_PROGRAM_H

#include "host/text.h"
#include "toolchain/folders.h"

/** The dialect of the course. */
#define COURSE_STANDARD "-std=c++17"
#define COURSE_OPTIMISATION "-O2"
#define COURSE_DIALECT COURSE_STANDARD, COURSE_OPTIMISATION
/** Lets host code pass a `__device__` lambda to a kernel. */
#define WITH_DEVICE_LAMBDAS "--extended-lambda"

/** Why nvcc cannot be given that source file. Else nothing, and `absolute` is its full path. */
const char *source_refusal(const char *source, const char **absolute);

/** nvcc hands its file's name to a shell. So it gets a file of ours, which includes the user's. */
void wrapper_write(const char *wrapper, const char *absolute);

/**
 * Builds from files and options, in the environment of simulated_toolkit_enter() and in a temporary
 * folder. Returns the program's path, or NULL once the reason has been printed.
 */
const char *user_program_build(const char *const *arguments);

#endif
