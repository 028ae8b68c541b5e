/**
 * @file
 * What a submission may include: the student's other files, and the course's headers.
 *
 * It may not include a step, an answer from the tests, the library, or a finished kernel from the
 * exercise's day or a later one. The sandbox keeps the compiler from reading those files. Where the
 * sandbox is not enforced, they are looked for in the compiler's dependency file.
 */
#ifndef TOOLS_EXERCISES_INCLUDES_H
#define TOOLS_EXERCISES_INCLUDES_H

#include "exercises/exercise.h"
#include "exercises/sandbox.h"

/** Lets the sandbox read the headers that a submission to the exercise may include. */
void includes_allow_headers(sandbox *box, const exercise *e);

/** Lets the sandbox read a file, and the headers in the same folder. */
void includes_allow_loose_file(sandbox *box, const char *file);

/** Lets the sandbox read all files that nvcc has listed in the file `dependencies`. */
void includes_allow_listed(sandbox *box, const char *dependencies);

/** The first file listed in `dependencies` that `submitted` may not include. Empty if none. */
const char *includes_find_forbidden(const sandbox *box, const exercise *e, const char *dependencies,
                                    const char *submitted);

/** The name of a library of finished kernels, such as "CUB", that `dependencies` lists. Or empty.
 */
const char *includes_find_library(const char *dependencies);

/** The ID of the step whose finished kernel is in that header of `common/kernels/`, or NULL. */
const char *step_solved_by(const char *header);

#endif
