/**
 * @file
 * Blur an image: replace each pixel by a weighted sum of the 5 x 5 pixels around it.
 *
 *     blurred[row][column] = the sum, over i and j from 0 to 4, of
 *                            weights[i][j] * image[row + i - 2][column + j - 2]
 *
 * A row or a column outside the image stands for the nearest one inside it.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

enum { RADIUS = 2, SIDE = 2 * RADIUS + 1 }; // The filter has SIDE x SIDE weights.

/**
 * All three arrays are in the device's memory, and each starts at an address that is a multiple of
 * 256. Each lies row after row, with no gap between the rows. The inputs must be left as they are.
 */
struct problem_job {
    const float *image; /**< `height` rows of `width` pixels, each from -1 to 1. */
    /** SIDE rows of SIDE weights, each from -1 to 1. They have no symmetry, and no fixed sum. */
    const float *weights;
    /**
     * As large as `image`. Holds rubbish at the start. A result may be off by 8e-6 times the sum of
     * its own magnitude and 25, which is at least 0.0002.
     */
    float *blurred;
    int height, width; /**< Each is from 1 to 32768. */
};

#endif
