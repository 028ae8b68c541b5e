/**
 * @file
 * Choosing a backend and an architecture, and building programs for them under `build/course/`.
 *
 * Each architecture has one CMake build there, with both backends in it. The build is configured on
 * first use, and a lock keeps two commands from building at once.
 */
#ifndef TOOLS_TOOLCHAIN_BUILD_H
#define TOOLS_TOOLCHAIN_BUILD_H

#include "toolchain/folders.h"

typedef struct {
    int arch;
    bool simulated;
    const char *folder;
} build;

/**
 * `backend` is "gpu", "sim", or NULL for the GPU if one works; `arch` is 0 for the card's. Prints
 * the reason when it falls back on the simulator. Ends the program if the choice cannot work.
 */
build build_choose(const char *backend, int arch);

/** Like build_choose(), but with no checks: for a choice that is known to work. */
build build_for(int arch, bool simulated);

/** Builds one CMake target, or ends the program with the compiler's messages. */
void build_target(const build *b, const char *target);

/** Like build_target(), but returns false where that ends the program. */
bool build_try_target(const build *b, const char *target);

/** Whether the build has the programs that need MPI. If not, CMake first looks for MPI again. */
bool build_finds_mpi(const build *b);

/** Builds a program for the backend, and returns its path. */
const char *build_program(const build *b, const char *name);

#endif
