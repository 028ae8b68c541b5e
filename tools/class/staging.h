/**
 * @file
 * Copies a student's uploads into a scratch folder, with their archives unpacked.
 *
 * There the files of a flat download have their own names again, so that they find their headers.
 * And no path has a character that nvcc cannot take, whatever the student is called.
 */
#ifndef TOOLS_CLASS_STAGING_H
#define TOOLS_CLASS_STAGING_H

#include "class/student.h"

/** Sets the student's `folder`, `files`, `strays` and `refused`. */
void staging_copy(student *s, const char *class_folder, bool is_confined);

/** Puts the paths of the download in place of the staged ones, in all of a student's grades. */
void staging_restore_paths(const student *s, const class_work *c);

#endif
