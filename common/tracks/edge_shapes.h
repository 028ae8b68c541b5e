/**
 * @file
 * Edge shapes for a problem of which only the number of dimensions is known.
 */
#ifndef TRACKS_EDGE_SHAPES_H
#define TRACKS_EDGE_SHAPES_H

#include "verify/track.h"

enum { EDGE_SIDES = 9 };

/** For each dimension in turn, `EDGE_SIDES` shapes with that side around a warp or a block. */
static inline shape_list edge_shapes_of(int dimensions)
{
    static const size_t sides[EDGE_SIDES] = {1, 2, 5, 31, 32, 33, 255, 257, 1025};
    static const size_t others[] = {1, 3, 33};
    shape_list edges = {0};

    for (int odd = 0; odd < dimensions; odd++) {
        for (size_t i = 0; i < EDGE_SIDES; i++) {
            shape *at = &edges.shapes[edges.count++];

            at->batch = 1;
            for (int d = 0; d < dimensions; d++)
                at->size[d] = d == odd ? sides[i] : others[i % 3];
        }
    }
    return edges;
}

#endif
