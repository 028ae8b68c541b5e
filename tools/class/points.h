/**
 * @file
 * What each exercise is worth, and what a submission has earned. docs/teaching.md has the file's
 * format.
 */
#ifndef TOOLS_CLASS_POINTS_H
#define TOOLS_CLASS_POINTS_H

#include "exercises/catalogue.h"
#include "exercises/submission.h"

/** A line of the file. A share that it does not give is NaN. */
typedef struct {
    const char *id;
    double points;
    double shares[LEVEL_BEST]; /**< Of the points, by the level that falls short of them. */
} points_rule;

typedef struct {
    points_rule *rules;
    size_t count;
} points_table;

/** Reads `file` or, if that is NULL, the course's `points.txt` if it has one. Else a pass is 1
 * point. */
points_table points_read(const char *file, exercise_range graded);

double points_possible(const points_table *t, const exercise *e);
double points_earned(const points_table *t, const submission *s);

/** With at most two decimals, and no trailing zeros. */
const char *points_text(double points);

#endif
