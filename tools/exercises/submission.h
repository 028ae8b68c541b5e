/**
 * @file
 * Builds one submission with the grader of grader/, and runs it in a sandbox.
 *
 * The exercise goes in and the grade comes back through shared memory, so nothing that the program
 * prints can pass for a grade. Whatever the submission does, it gets a grade. If the machine or the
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
    const char *student;        /**< The student's name, when a class is graded. Else NULL. */
    const char *student_folder; /**< See sandboxed_make(). */
    const char *remark; /**< Sentences on how the file was chosen among the student's, or NULL. */
    /** In a class: a hash of its code, and the number of the group that shares it. Each may be 0.
     */
    uint64_t fingerprint;
    size_t same_code;
    const char *error;     /**< The failure of the machine that prevented a grade, or NULL. */
    struct timespec saved; /**< The file's modification time when grading began. */
    grade grade;           /**< From the simulator. Only this grade counts. */
    /** The runs of the submission and of the solution on a GPU. All zero if there were none. */
    grade timed, solution;
    const char *output; /**< The start of the compiler's output, and the end of the program's. */
    file_estimate estimate; /**< All zero unless an estimate was asked for. */
} submission;

/** The default for a grader's `seconds`, before it is multiplied by health_slowness(). */
enum { USUAL_SECONDS = 10 };

typedef struct {
    build build;
    seed_range seeds;
    unsigned seconds; /**< The program's limit on CPU time. The other time limits are multiples. */
    bool is_confined;
    estimate_card estimates_for;
    /** Even without `estimates_for`, a challenge gets an estimate, if that is quick. */
    bool estimates_challenges;
    bool is_prepared;   /**< The caller has called grader_prepare(), which need not be repeated. */
    const char *replay; /**< The page to which the submission's replay goes, or NULL. */
} grader;

/** One seed, which is new in each run. */
seed_range fresh_seed(void);

/** For an exercise that has not been handed in. */
submission submission_missing(const exercise *e);

/** Makes it a missing submission, since its file is the starter. */
void submission_mark_untouched(submission *s);

/** Builds the archives that submissions are linked with. */
void grader_prepare(const grader *g);

/**
 * Fills in `saved`, `grade`, `output` and, if asked for and the results are right, `estimate`. A
 * grader for the GPU verifies and times the submission at the exercise's `timed` shape only.
 */
void submission_grade(submission *s, const grader *with);

/** False if the file has been saved again since its grading began. */
bool submission_is_current(const submission *s);

#endif
