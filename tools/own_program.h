/**
 * @file
 * Building a user's whole CUDA program for the simulator.
 */
#ifndef TOOLS_OWN_PROGRAM_H
#define TOOLS_OWN_PROGRAM_H

#include "build.h"

/**
 * Compiles `source` for the build's target and links it with the build's simulator, in `folder`.
 * Returns false, once the reason has been printed, if it cannot.
 */
bool own_program_build(const build *b, const char *source, const char *folder, path *program);

#endif
