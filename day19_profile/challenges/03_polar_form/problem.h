/**
 * @file
 * Turn complex numbers into what an instrument shows: a magnitude in decibels and a phase in
 * degrees.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/** The arrays are in the device's memory, and each starts at a multiple of 16 bytes. */
struct problem_job {
    /** Number k has re = `signal[2 * k]` and im = `signal[2 * k + 1]`, each from -10^6 to 10^6. */
    const float *signal;
    /**
     * `polar[2 * k]` gets the magnitude of number k: 20 log10(sqrt(re^2 + im^2 + 10^-12)).
     * `polar[2 * k + 1]` gets its phase, which is C's atan2(im, re) in degrees, from -180 to 180.
     */
    float *polar;
    int count; /**< The complex numbers. From 1 to 2^30. */
};

#endif
