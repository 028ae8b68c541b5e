/**
 * @file
 * Tells whether two files have the same code.
 *
 * White space, comments and a step's title are left out, since they change nothing that runs.
 */
#ifndef TOOLS_CLASS_FINGERPRINT_H
#define TOOLS_CLASS_FINGERPRINT_H

#include "exercises/exercise.h"

/** The fingerprint of a file that is empty, or has only comments. */
#define NO_CODE UINT64_C(0xcbf29ce484222325)

/** A hash of a file's code. Never 0. */
uint64_t fingerprint_of_file(const char *file);

/** The same for the exercise's starter. 0 if that is made of each student's own earlier answer. */
uint64_t fingerprint_of_starter(const exercise *e);

#endif
