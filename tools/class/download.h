/**
 * @file
 * Finds the students in a folder or a zip file, by the names at its top.
 *
 * | Source | Name |
 * |---|---|
 * | Canvas | `lovelaceada_LATE_1234_98765_03_padding-1.cu`: the name, `LATE` if so, the user's ID,
 * the file's ID and its name | | Moodle | `Ada Lovelace_1234_assignsubmission_file`, a folder; or
 * that, `_` and a file's name | | by hand | a folder or a zip file for each student |
 */
#ifndef TOOLS_CLASS_DOWNLOAD_H
#define TOOLS_CLASS_DOWNLOAD_H

#include "class/student.h"

/** Fills in the students with their uploads, and `unowned`. Ends the program if there is no
 * student. */
class_work download_read(const char *path);

/** Whether it is a file that systems leave behind, such as `.DS_Store` or `__MACOSX`. */
bool is_litter(const char *name);

#endif
