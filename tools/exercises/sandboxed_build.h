/**
 * @file
 * Builds a student's file into a program and runs that, in a folder and a sandbox of its own.
 */
#ifndef TOOLS_EXERCISES_SANDBOXED_BUILD_H
#define TOOLS_EXERCISES_SANDBOXED_BUILD_H

#include "exercises/confine.h"
#include "exercises/exercise.h"
#include "toolchain/build.h"

typedef struct {
    const exercise *exercise;
    const char *folder;
    const char *source; /**< The student's file, as the compiler names it. */
    confinement confined;
    bool has_student_folder;
    /** Whether the last failure to build is certainly the file's, and so not the toolchain's. */
    bool blames_the_file;
} sandboxed_build;

/**
 * `student_folder` has the student's own files. If it is NULL, they are the one file and the
 * headers beside it.
 */
sandboxed_build sandboxed_make(const exercise *e, const char *student_folder, bool is_confined);

/** Removes its folder. */
void sandboxed_clear(sandboxed_build *w);

/** A file in its folder. */
const char *sandboxed_file(const sandboxed_build *w, const char *name);

/** Returns why the file does not compile as the exercise's step, or nothing. */
const char *sandboxed_compile(sandboxed_build *w, const char *file, int arch, limits l);

/** After it has compiled: returns which file it should not have included, or nothing. */
const char *sandboxed_check_includes(sandboxed_build *w);

/**
 * Links it with one of the archives of grader/CMakeLists.txt, which must have been built. Returns
 * why it cannot, or nothing.
 */
const char *sandboxed_link(sandboxed_build *w, const build *b, const char *archive,
                           const char *program, limits l);

/** Runs a program that has been linked. It can write only in the folder of sandboxed_output(). */
int sandboxed_run(sandboxed_build *w, const char *const *arguments, bool uses_the_gpu, limits l);

/** A file that such a program can write. */
const char *sandboxed_output(const sandboxed_build *w, const char *name);

/** Returns the first few KiB of what the tools or the program have printed, or the last, and
 * forgets it. */
const char *sandboxed_take_log(const sandboxed_build *w, bool only_the_end);

/** Whether the compiler or the linker has named a line or a symbol as the cause of its failure. */
bool sandboxed_log_names_a_cause(const sandboxed_build *w);

#endif
