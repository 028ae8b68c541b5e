/**
 * @file
 * The layouts of the scales, read backwards: from a place in the array to the group that owns it.
 * The kernels go from the group to its place, so the two share no formula.
 */
#ifndef TESTS_DEVICE_SCALE_LAYOUT_REFERENCE_H
#define TESTS_DEVICE_SCALE_LAYOUT_REFERENCE_H

#include "fwt.h"

typedef struct {
    fwt_scale_layout layout;
    size_t vectors, groups; /**< `groups` counts those of one vector. */
} scale_array;

/** In the padding of a tile, the vector or the group lies beyond the last one. */
typedef struct {
    size_t vector, group;
} scale_owner;

/** The number of places, padding included. */
size_t places_in(scale_array a);

scale_owner owner_of_place(scale_array a, size_t place);

#endif
