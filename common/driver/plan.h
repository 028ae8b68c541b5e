/**
 * @file
 * Which problems a step gets, and which it must be spared.
 *
 * A track proposes shapes, small ones for the simulator and large ones for a GPU. Each becomes a
 * problem, which carries a refusal if the step or the machine cannot do it. A refused problem is a
 * skipped row, and no failure.
 */
#ifndef DRIVER_PLAN_H
#define DRIVER_PLAN_H

#include "driver/options.h"

/** Gives a GPU the same small problems, so that the two can be compared. */
void plan_as_for_simulator(void);
bool plan_is_for_simulator(void);

/** While it is on, the simulator gets a GPU's large problems, and runs only samples of them. */
void plan_estimates_for(estimate_card card);

/** The shapes that the options ask for or, without `--size`, the defaults that the step reaches. */
shape_list plan_shapes(const step *s, const options *o);

/** The track's edge shapes that the step accepts and can do quickly. */
shape_list plan_edges(const step *s, element_type type);

/** The value of the step's tunable where the user has not set it. */
int plan_usual_tunable(const step *s, shape at);

/** The problem, with a refusal if it is beyond the step, the memory or anyone's patience. */
problem plan_problem(const step *s, shape at);

/** The bytes of a problem's inputs, output and workspace. */
double plan_bytes(const problem *p);

#endif
