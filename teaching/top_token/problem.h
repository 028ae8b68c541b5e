/**
 * @file
 * A language model's next token: for each row of scores, find a token with the largest score, and
 * the probability that the model gives it.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/** The arrays are in the device's memory. */
struct problem_job {
    const float *scores; /**< `rows` by `tokens`, one row after the other. */
    int *token;          /**< Gets a column for each row. If scores tie, any of their columns. */
    /** Gets 1 over the row's sum of exp((score - largest score) / temperature), for each row. */
    float *probability;
    int rows, tokens;
    float temperature; /**< From 0.5 to 2. */
};

#endif
