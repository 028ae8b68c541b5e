/**
 * @file
 * Reads the list of who is enrolled, and finds the students of a download in it.
 */
#ifndef TOOLS_CLASS_ROSTER_H
#define TOOLS_CLASS_ROSTER_H

#include "class/student.h"

typedef struct {
    enrolment *rows;
    size_t count;
    bool is_from_canvas; /**< It has a column that only Canvas's export has, so its IDs are
                            Canvas's. */
} roster;

/** Reads a CSV file, as a spreadsheet or a platform saves it. Ends the program if that fails. */
roster roster_read(const char *file);

/** Sets each student's `enrolled` or `mismatch`, and adds those who have handed in nothing. */
void roster_match(const roster *r, class_work *c);

#endif
