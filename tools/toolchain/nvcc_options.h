/**
 * @file
 * Reads a command line of nvcc's, one option or file at a time.
 */
#ifndef TOOLS_TOOLCHAIN_NVCC_OPTIONS_H
#define TOOLS_TOOLCHAIN_NVCC_OPTIONS_H

#include "host/words.h"

typedef struct {
    /** The short name of an option that is known, however it was typed: `-o`. NULL for a file. */
    const char *name;
    const char *value;    /**< The option's value, or the file. Empty if there is none. */
    const char *typed[3]; /**< Its one or two words, and then NULL. */
} nvcc_argument;

/** Reads the argument at `*next`, and moves past it. False at the NULL that ends the line. */
bool nvcc_next_argument(const char *const **next, nvcc_argument *a);

/** Whether it is one of the options in `names`, which are short names between spaces. */
bool nvcc_argument_is(const nvcc_argument *a, const char *names);

/**
 * What `wrappers/compiler/nvcc` does: becomes the real nvcc, without the targets that a build asks
 * for. The environment of simulated_toolkit_enter() has the simulator's.
 */
_Noreturn void nvcc_become_for_simulator(const char *const *arguments);

#endif
