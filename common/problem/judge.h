/**
 * @file
 * Holds an answer's outputs against a problem's reference, a row at a time.
 *
 * Where the whole reference would be slow, it computes the first row, the last and a random sample
 * of the others. The floats of the remaining rows need only be numbers. That happens only at the
 * large shapes that a GPU is timed on, and so never decides a grade.
 */
#ifndef PROBLEM_JUDGE_H
#define PROBLEM_JUDGE_H

#include "problem/layout.h"
#include "verify/track.h"

/** Three copies of a job, with their arrays on the host. All three point to the same inputs. */
typedef struct {
    const problem_job *given;     /**< As the answer got it. */
    const problem_job *found;     /**< With the answer's outputs. */
    const problem_job *right;     /**< With room for the reference's outputs. */
    const problem_job *on_device; /**< A fourth copy, with the arrays that the answer has used. */
} judged_jobs;

/** The verdict's error is the largest of any float, as a share of its size and the typical size. */
verdict judge_outputs(const job_layout *l, judged_jobs jobs, double error_slack, uint64_t seed);

#endif
