/**
 * @file
 * What an instructor should know of a graded class: what failed and why, and what needs a look.
 */
#ifndef TOOLS_CLASS_SUMMARY_H
#define TOOLS_CLASS_SUMMARY_H

#include "class/class.h"

void summary_print(FILE *to, const class_work *c, const points_table *t);
void summary_write(const char *file, const class_work *c, const points_table *t);

#endif
