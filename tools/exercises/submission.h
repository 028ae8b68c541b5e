/**
 * @file
 * Builds one file with the grader of grader/, and runs it in a sandbox.
 *
 * The exercise goes in and the grade comes back through shared memory, so nothing that the program
 * prints can pass for a grade. Whatever the file does, it gets a grade. If the machine or the
 * toolchain fails, it gets none, and these functions call fail().
 */
#ifndef TOOLS_EXERCISES_SUBMISSION_H
#define TOOLS_EXERCISES_SUBMISSION_H

#include "exercises/file_estimate.h"
#include "toolchain/build.h"

#include <time.h>

typedef struct {
    const exercise *exercise;
    const char *file;           /**< Empty if there is none to grade. The grade then says why. */
    const char *student;        /**< In a class. Else NULL. */
    const char *student_folder; /**< See sandboxed_make(). */
    const char *error;      /**< Why it has no grade, through no fault of its own. Else empty. */
    struct timespec saved;  /**< When the file was last written, before it was read. */
    grade grade;            /**< From the simulator. It alone decides. */
    grade timed, solution;  /**< From a GPU. All zero if they were not run. */
    const char *output;     /**< The start of the compiler's, and the end of the program's. */
    file_estimate estimate; /**< If one was asked for. */
} submission;

/** A grader's `seconds`, on a machine that is not slow. */
enum { USUAL_SECONDS = 10 };

typedef struct {
    build build;
    seed_range seeds;
    unsigned seconds; /**< Of a CPU's time, for the program. The other limits follow from it. */
    bool is_confined;
    estimate_card estimates_for;
} grader;

/** For an exercise that has not been handed in. */
submission submission_missing(const exercise *e);

/** Builds the course's part of every submission's program. */
void grader_prepare(const grader *g);

/** Fills in `saved`, `grade` and `output`, and the estimate of a file that is right.
 * With a GPU's grader, the grade is the time at the exercise's large shape. */
void submission_grade(submission *s, const grader *with);

/** False if the file has been saved again since its grading began. */
bool submission_is_current(const submission *s);

#endif
