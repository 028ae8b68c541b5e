/**
 * @file
 * What a problem's program needs of its goals.txt. `./course` defines it beside the reference.
 */
#ifndef TRACKS_STATED_H
#define TRACKS_STATED_H

#include <stddef.h>

enum { MAX_CHOSEN_SHAPES = 32 };

/** Each array is the sizes of a shape. Where goals.txt states nothing, there are zeros. */
typedef struct {
    size_t smallest[3], largest[3], multiples[3], counted[3], timed[3];
    double error;
    size_t chosen[MAX_CHOSEN_SHAPES][3];
} stated_shapes;

extern const stated_shapes the_stated;

#endif
