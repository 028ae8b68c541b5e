/**
 * @file
 * Sort: put pairs of a key and a value in the order of their keys, from the smallest key to the
 * largest. Pairs with equal keys must stay in the order that they had.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/** The arrays are in the device's memory, and each starts at a multiple of 256 bytes. */
struct problem_job {
    const unsigned *keys;    /**< `count` numbers, each from 0 to 2^32 - 1. */
    const unsigned *values;  /**< `count` numbers of any size. `values[i]` belongs to `keys[i]`. */
    unsigned *sorted_keys;   /**< Gets the `count` keys in rising order. */
    unsigned *sorted_values; /**< Gets each value at the index that its key gets. */
    /** For your own use: `32 * count + 2^20` bytes, which hold rubbish at the start of a call. */
    void *workspace;
    int count; /**< From 1 to 2^28. */
};

#endif
