/**
 * @file
 * Choosing a backend and a target, and building programs for them under `build/course/`.
 *
 * Each target has one CMake build there, with both backends in it. It is configured on first use,
 * and a lock keeps two commands from building at once.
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
 * `backend` is "gpu", "sim", or NULL for the GPU if one works; `arch` is 0 for the card's own.
 * Says so, with the reason, when it falls back on the simulator. Refuses what cannot work.
 */
build build_choose(const char *backend, int arch);

/** The same, for a target and a backend that are known to work. */
build build_for(int arch, bool simulated);

/** Builds one CMake target, or ends the program with the compiler's messages. */
void build_target(const build *b, const char *target);

/** The same, but returns false after the messages. */
bool build_try_target(const build *b, const char *target);

/** Whether the build has the programs that need MPI. It looks again if it had none so far. */
bool build_finds_mpi(const build *b);

/** Builds a program for the backend, and returns its path. */
const char *build_program(const build *b, const char *name);

#endif
