/**
 * @file
 * Turn a colour image into a grey one. A pixel's grey value is, in whole numbers,
 *
 *     (77 * red + 150 * green + 29 * blue + 128) / 256
 *
 * where the division drops the remainder, as it does in C. The result must be exact.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

enum { RED_WEIGHT = 77, GREEN_WEIGHT = 150, BLUE_WEIGHT = 29, TOTAL_WEIGHT = 256 };

/**
 * Both images are in the device's memory, and each starts at an address that is a multiple of 256.
 * An image lies row after row, with no gap between the rows.
 */
struct problem_job {
    /** 3 bytes for each pixel: red, green and blue, each from 0 to 255. Must be left as it is. */
    const uint8_t *rgb;
    uint8_t *grey;     /**< Gets 1 byte for each pixel. Holds rubbish at the start. */
    int height, width; /**< The rows, and the pixels in a row. Each is from 1 to 32768. */
};

#endif
