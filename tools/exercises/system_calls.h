/**
 * @file
 * The system calls that a confined program may make, as a seccomp filter.
 *
 * Landlock decides which files it can open. The filter shuts what Landlock leaves open, or shuts
 * only on new kernels: the network, signals to other processes, leaving the process group, and
 * changing a file's mode, owner, times or length by its path.
 */
#ifndef TOOLS_EXERCISES_SYSTEM_CALLS_H
#define TOOLS_EXERCISES_SYSTEM_CALLS_H

#include <stdbool.h>

/** Installs the filter for this process and its future children. False if the kernel cannot. */
bool system_calls_restrict(bool uses_the_gpu);

#endif
