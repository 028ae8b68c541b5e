/**
 * @file
 * What a student's file may include: the student's own files, and the course's headers.
 *
 * It may not include a step, an answer from the tests, the library, or a finished kernel from the
 * exercise's own day or a later one. The sandbox keeps the compiler from reading those. Where it is
 * not enforced, the compiler's list of the files that it has read is searched for them.
 */
#ifndef TOOLS_EXERCISES_INCLUDES_H
#define TOOLS_EXERCISES_INCLUDES_H

#include "exercises/exercise.h"
#include "exercises/sandbox.h"

/** Makes the headers readable that an answer to the exercise may use. */
void includes_allow_headers(sandbox *box, const exercise *e);

/** Makes a file readable, and the headers beside it. */
void includes_allow_loose_file(sandbox *box, const char *file);

/** Makes all files readable that nvcc has listed in `dependencies`. */
void includes_allow_listed(sandbox *box, const char *dependencies);

/** The first file that `submitted` may not include, among its `dependencies`. Else empty. */
const char *includes_find_forbidden(const sandbox *box, const exercise *e, const char *dependencies,
                                    const char *submitted);

/** The ID of the step whose text a header of `common/kernels/` is. NULL if there is none. */
const char *step_solved_by(const char *header);

#endif
