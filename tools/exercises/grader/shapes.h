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

/** For the shapes that are drawn, and for the input that is the same in every run. */
enum { FIXED_SEED = 1 };

shape_list drawn_shapes(const track *t, const exercise *e);

/** Those within the exercise's range: the edge shapes, smallest first, and the drawn ones. */
shape_list usual_shapes(const track *t, const exercise *e);

/**
 * With one side past 2^16 if the range allows, which finds a fixed grid and an index of 16 bits.
 */
shape_list long_shapes(const track *t, const exercise *e);

/** A second shape for the goal, of whole tiles like the first. Its batch is 0 if that one's is. */
shape other_goal_shape(const track *t, const exercise *e);

/** The product of its sizes, or the elements of its batch. */
size_t elements_of(const track *t, const shape *at);

#endif
