/**
 * @file
 * A stencil of seven points: replace each point of a 3-D volume by a weighted sum of itself and its
 * six nearest neighbours.
 *
 * The point (z, y, x) is in plane z, row y and column x, at the index (z * rows + y) * columns + x.
 *
 *     out(z, y, x) = centre * in(z, y, x)
 *                  + left   * in(z, y, x - 1) + right * in(z, y, x + 1)
 *                  + up     * in(z, y - 1, x) + down  * in(z, y + 1, x)
 *                  + front  * in(z - 1, y, x) + back  * in(z + 1, y, x)
 *
 * A neighbour that lies outside the volume counts as 0.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/** Both arrays are in the device's memory, are aligned to 16 bytes, and do not overlap. */
struct problem_job {
    const float *in; /**< `planes * rows * columns` values, each from -1 to 1. */
    float *out;      /**< Gets as many values. */
    int planes;      /**< From 1 to 2048. */
    int rows;        /**< From 1 to 2048. */
    int columns;     /**< From 4 to 2048, and a multiple of 4. */
    float centre, left, right, up, down, front, back; /**< The weights, each from -1 to 1. */
};

#endif
