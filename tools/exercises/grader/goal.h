/**
 * @file
 * Holds the counts of one call to an exercise's goal.
 *
 * The goal is written for the counted shape. At any other, its bounds grow with the elements, and
 * leave a quarter more room. Those on launches and barriers stay as they are.
 */
#ifndef TOOLS_EXERCISES_GRADER_GOAL_H
#define TOOLS_EXERCISES_GRADER_GOAL_H

#include "exercises/grade.h"
#include "sim/public/profile.h"

/**
 * Returns whether they meet it. Fills in the grade's table, and else its reason and evidence too.
 */
bool goal_is_met(const exercise *e, const problem *p, const sim_profile *counted, grade *g);

#endif
