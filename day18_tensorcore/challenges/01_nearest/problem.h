/**
 * @file
 * Nearest centre: for each point, find the centre at the smallest distance.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/**
 * With |v|^2 for the sum of the squares of v's coordinates, a centre c is right for a point p if
 *
 *     |p - c|^2  <=  |p - n|^2 + TOLERANCE * (|p|^2 + |c|^2 + |n|^2)
 *
 * where n is the centre that is truly nearest to p.
 */
#define TOLERANCE 2e-5

enum { WORKSPACE_BYTES = 1 << 20 };

/**
 * The arrays are in the device's memory, and each starts at a multiple of 256 bytes. Every
 * coordinate is from -1e6 to 1e6.
 */
struct problem_job {
    const float *point;  /**< `points` by `dimensions`: one point after the other. */
    const float *centre; /**< `centres` by `dimensions`: one centre after the other. */
    int *nearest;        /**< Gets a centre's number, 0 to `centres - 1`, for each point. */
    /**
     * For your own use: `WORKSPACE_BYTES`, 8 more for each coordinate of a centre, 16 more for
     * each point, and `points * centres / 4` more.
     */
    void *workspace;
    int points;     /**< From 1 to 2^22. */
    int centres;    /**< From 1 to 4096. */
    int dimensions; /**< From 4 to 1024, and a multiple of 4. */
};

#endif
