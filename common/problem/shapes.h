/**
 * @file
 * The shapes of a problem: its range, and the edge shapes within that range.
 */
#ifndef PROBLEM_SHAPES_H
#define PROBLEM_SHAPES_H

#include "verify/track.h"

/** Why the shape is outside the problem's range. Empty if it is inside. */
const char *problem_refusal(const shape *at);

/** See `fit` in ::track. */
shape problem_fit(shape at, bool is_shrunk);

/** Shapes around a warp and the usual sizes of a block, and then those that goals.txt chooses. */
shape_list problem_edge_shapes(void);

#endif
