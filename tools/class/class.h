/**
 * @file
 * Grades of a whole class: what comes before the grading, and what comes after it.
 */
#ifndef TOOLS_CLASS_CLASS_H
#define TOOLS_CLASS_CLASS_H

#include "class/points.h"
#include "class/student.h"

/**
 * Finds each student's file for each exercise, in a folder or a zip file. `roster` may be NULL.
 * The students are sorted by name.
 */
class_work class_collect(const char *download, const char *roster, exercise_range exercises,
                         bool is_confined);

/** Call it once the submissions are graded. It sets their `same_code`, and their paths for reports.
 */
void class_conclude(class_work *c);

/** How many exercises the student has passed. */
size_t class_score(const class_work *c, const student *s);

double class_points_earned(const class_work *c, const student *s, const points_table *t);
double class_points_possible(const class_work *c, const points_table *t);

#endif
