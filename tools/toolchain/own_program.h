/**
 * @file
 * Building a user's whole CUDA program for the simulator, from the arguments that nvcc would get.
 *
 * nvcc would pass an odd file name through a shell. So it compiles wrappers that include the files.
 */
#ifndef TOOLS_TOOLCHAIN_OWN_PROGRAM_H
#define TOOLS_TOOLCHAIN_OWN_PROGRAM_H

#include "host/text.h"
#include "toolchain/paths.h"

/** The dialect of the course. */
#define COURSE_DIALECT "-std=c++17", "-O2"
/** Lets host code pass a `__device__` lambda to a kernel. */
#define WITH_DEVICE_LAMBDAS "--extended-lambda"

/** Why nvcc cannot be given that source file. Else nothing, and `absolute` is its full path. */
message source_refusal(const char *source, path *absolute);

/** nvcc hands its file's name to a shell. So it gets a file of ours, which includes the user's. */
void wrapper_write(const char *wrapper, const char *absolute);

/** Whether the word after this option of nvcc's is its value. */
bool nvcc_option_takes_value(const char *option);

/**
 * Builds from files and options, in the environment of simulated_toolkit_enter() and in a temporary
 * folder. Returns false, once the reason has been printed, if it cannot.
 */
bool own_program_build(char *const *words, size_t count, path *program);

#endif
