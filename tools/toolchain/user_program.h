/**
 * @file
 * Building a *user program*, a whole CUDA program given to `./course sim`, from nvcc's arguments.
 *
 * nvcc passes file names through a shell, which an odd name would upset. So nvcc is given wrappers
 * with plain names, which include the user's files.
 */
#ifndef TOOLS_TOOLCHAIN_USER_PROGRAM_H
#define TOOLS_TOOLCHAIN_USER_PROGRAM_H

#include "host/text.h"
#include "toolchain/folders.h"

/** The C++ standard and the optimisation level of the course's kernels. */
#define COURSE_STANDARD "-std=c++17"
#define COURSE_OPTIMISATION "-O2"
#define COURSE_DIALECT COURSE_STANDARD, COURSE_OPTIMISATION
/** Lets host code pass a `__device__` lambda to a kernel. */
#define WITH_DEVICE_LAMBDAS "--extended-lambda"

/** Why nvcc cannot be given that source file. Empty if it can, and `absolute` is then its path. */
const char *source_refusal(const char *source, const char **absolute);

/** Writes the file `wrapper`, which only includes `absolute`. */
void wrapper_write(const char *wrapper, const char *absolute);

/**
 * Builds from files and options, in the environment of simulated_toolkit_enter() and in a temporary
 * folder. Returns the program's path, or NULL once the reason has been printed.
 */
const char *user_program_build(const char *const *arguments);

#endif
