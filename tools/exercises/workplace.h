/**
 * @file
 * Builds a student's file into a program and runs that, in a folder and a sandbox of its own.
 */
#ifndef TOOLS_EXERCISES_WORKPLACE_H
#define TOOLS_EXERCISES_WORKPLACE_H

#include "exercises/confine.h"
#include "exercises/exercise.h"
#include "toolchain/build.h"

typedef struct {
    const exercise *exercise;
    path folder;
    path source; /**< The student's file, as the compiler names it. */
    confinement confined;
    bool has_own_folder;
    /** Whether the last failure to build is certainly the file's, and so not the toolchain's. */
    bool blames_the_file;
} workplace;

/**
 * `own_folder` has the student's own files. If it is NULL, they are the one file and the headers
 * beside it.
 */
workplace workplace_make(const exercise *e, const char *own_folder, bool is_confined);

/** Removes its folder. */
void workplace_clear(workplace *w);

/** A file in its folder. */
path workplace_file(const workplace *w, const char *name);

/** Returns why the file does not compile as the exercise's step, or nothing. */
message workplace_compile(workplace *w, const char *file, int arch, limits l);

/** After it has compiled: returns which file it should not have included, or nothing. */
message workplace_check_includes(workplace *w);

/**
 * Links it with one of the archives of grader/CMakeLists.txt, which must have been built. Returns
 * why it cannot, or nothing.
 */
message workplace_link(workplace *w, const build *b, const char *archive, const char *program,
                       limits l);

/** Runs a program that has been linked. It can write only in the folder of workplace_output(). */
int workplace_run(workplace *w, const char *const *arguments, bool uses_the_gpu, limits l);

/** A file that such a program can write. */
path workplace_output(const workplace *w, const char *name);

/** Moves the log's lines to the end of `text`, as far as they fit: all, or only the last. */
void workplace_take_log(const workplace *w, char *text, size_t size, bool only_the_end);

#endif
