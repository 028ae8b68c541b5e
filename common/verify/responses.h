/**
 * @file
 * What a step makes of some telling inputs, beside what it should make of them.
 *
 * A linear step is known by what it does to inputs that have a single 1. A small problem gets every
 * such input, and a larger one a sample. A few inputs of random whole numbers then show whether a
 * guess at the mistake holds for all places. Every sum is exact on all of these inputs.
 */
#ifndef VERIFY_RESPONSES_H
#define VERIFY_RESPONSES_H

#include "verify/grid.h"
#include "verify/trial.h"

typedef struct {
    int input;    /**< Which input has the single 1. In a product the other is random, else zero. */
    size_t place; /**< Of the 1. */
    double *wanted, *came;
} response;

enum { DENSE_RESPONSES = 3 };

typedef struct {
    trial *trial;
    grid inputs[MAX_INPUTS], output;
    int input_count;
    void *dense_inputs[MAX_INPUTS]; /**< The inputs of `all[0]`. */
    response *all; /**< ::DENSE_RESPONSES to random inputs, and then those to a single 1. */
    size_t count;
} responses;

/** Whether the problem is linear, and small enough for the calls to take only a moment. */
bool responses_suit(const problem *p);

responses responses_collect(trial *t);
void responses_free(responses *r);

/** The response to a single 1 at that place, for which the step is called unless it is known. */
response response_to_one(responses *r, int input, size_t place);

/** The right output if that input of `all[0]` is read with rows and columns exchanged. Free it. */
double *responses_wanted_if_transposed(const responses *r, int input);

/** Equal, but for the rounding of a factor that the step should not have. */
static inline bool is_close(double a, double b)
{
    return fabs(a - b) <= 1e-5 * fabs(b);
}

#endif
