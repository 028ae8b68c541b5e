/**
 * @file
 * Turn the picture of a spectral camera, which measures 32 bands of light in each pixel, into red,
 * green, blue and infrared.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

enum { BANDS = 32, COLOURS = 4 };

/** The arrays are in the device's memory, and each starts at a multiple of 16 bytes. */
struct problem_job {
    /** `light[pixel * BANDS + band]` is the light in one band of one pixel, from 0 to 1. */
    const float *light;
    /** `response[band * COLOURS + c]` is how much a band adds to colour c, from -1 to 1. */
    const float *response;
    /** `colour[pixel * COLOURS + c]` gets the sum over all bands of light times response. */
    float *colour;
    int pixels; /**< From 1 to 2^28. */
};

#endif
