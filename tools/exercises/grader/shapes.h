/**
 * @file
 * The shapes at which a step is graded.
 *
 * They are the track's edge shapes, and a few that are drawn at random so as to fit no tile. All
 * are the same in every run, since a verdict must not depend on luck.
 */
#ifndef TOOLS_EXERCISES_GRADER_SHAPES_H
#define TOOLS_EXERCISES_GRADER_SHAPES_H

#include "exercises/exercise.h"

/** Seeds the random shapes, and the input that is the same in every run. */
enum { FIXED_SEED = 1 };

shape_list drawn_shapes(const track *t, const exercise *e);

/** The track's edge shapes within the exercise's range, smallest first, and then drawn_shapes(). */
shape_list usual_shapes(const track *t, const exercise *e);

/**
 * Long, thin shapes, with one side past 2^16 if the exercise's range allows. They expose a grid of
 * fixed size, and an index of 16 bits.
 */
shape_list long_shapes(const track *t, const exercise *e);

/**
 * Shapes whose sides are multiples of assorted powers of two, and some of them wide. They expose a
 * fast path that is chosen by the wrong condition, and index arithmetic that fails for some widths.
 */
shape_list mixed_shapes(const track *t, const exercise *e);

/** Where unusual values are tried: one shape or, if the exercise names its largest input, each N.
 */
shape_list shapes_for_values(const track *t, const exercise *e);

/**
 * The far end of the exercise's range: each side alone at its longest, and each combination of
 * sides. In a track with batches, each N with the largest batch. Some sides and batches are also
 * tried just past half their limit, where a float would round them down.
 */
shape_list far_shapes(const step *s, const exercise *e);

/**
 * The second shape at which the goal must hold. Like the counted shape, it is made of whole tiles,
 * and its batch is 0 in a track without batches.
 */
shape other_goal_shape(const track *t, const exercise *e);

/** The product of a shape's sizes or, in a track with batches, the elements of all its vectors. */
size_t elements_of(const track *t, const shape *at);

#endif
