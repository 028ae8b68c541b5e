/**
 * @file
 * Builds a submission into a program and runs the program, in a temporary folder and a sandbox.
 */
#ifndef TOOLS_EXERCISES_SANDBOXED_BUILD_H
#define TOOLS_EXERCISES_SANDBOXED_BUILD_H

#include "exercises/confine.h"
#include "exercises/exercise.h"
#include "toolchain/build.h"

typedef struct {
    const exercise *exercise;
    const char *folder;
    const char *source; /**< The submission's absolute path, as the compiler names it. */
    confinement confined;
    bool has_student_folder;
    words baseline; /**< What the linker needs for the problem's baseline. */
    /** The last failure to build is certainly the submission's fault, and not the toolchain's. */
    bool blames_the_file;
} sandboxed_build;

/**
 * The submission may include any file in `student_folder`. If that is NULL, the student's files are
 * taken to be the submission and the headers beside it.
 */
sandboxed_build sandboxed_make(const exercise *e, const char *student_folder, bool is_confined);

/** Removes the build's folder, and frees its log and its sandbox. */
void sandboxed_clear(sandboxed_build *sandboxed);

/** The path of a file in the build's folder. */
const char *sandboxed_file(const sandboxed_build *sandboxed, const char *name);

/** Compiles a submission as the exercise's step. Returns why that failed, or an empty string. */
const char *sandboxed_compile(sandboxed_build *sandboxed, const char *file, int arch, limits l);

/**
 * Compiles the problem's `baseline.cu`, so that a program for `./course run` on a GPU times it too.
 * False if it does not compile, as when the toolkit lacks its library.
 */
bool sandboxed_add_baseline(sandboxed_build *sandboxed, int arch, limits l);

/** After compiling: returns a message if the submission includes a forbidden file, or else "". */
const char *sandboxed_check_includes(sandboxed_build *sandboxed);

/**
 * Links the compiled submission with one of the archives of grader/CMakeLists.txt, which must have
 * been built. Returns why that failed, or an empty string.
 */
const char *sandboxed_link(sandboxed_build *sandboxed, const build *b, const char *archive,
                           const char *program, limits l);

/** Runs a program that has been linked. It can write only in the folder of sandboxed_output(). */
int sandboxed_run(sandboxed_build *sandboxed, const char *const *arguments, bool uses_the_gpu,
                  limits l);

/** The path of a file that a program under sandboxed_run() can write. */
const char *sandboxed_output(const sandboxed_build *sandboxed, const char *name);

/** Returns the first or last few KiB that compiler, linker or program printed. Clears the log. */
const char *sandboxed_take_log(const sandboxed_build *sandboxed, bool only_the_end);

/** Whether the compiler or the linker has named a line or a symbol as the cause of its failure. */
bool sandboxed_log_names_a_cause(const sandboxed_build *sandboxed);

#endif
