/**
 * @file
 * The course's days, as its folders name them.
 */
#ifndef TOOLS_TOOLCHAIN_DAYS_H
#define TOOLS_TOOLCHAIN_DAYS_H

#include "host/words.h"
#include "toolchain/build.h"

/** In a handout, a starter replaces its solution, and has this extension in place of `.cu`. */
#define STARTER_EXTENSION ".starter"

bool is_starter_file(const char *file);

/** Whether this copy of the course is one that `./course handout` wrote. */
bool is_handout(void);

/** The day of an ID, or all days for NULL. Ends the program if there is none. */
words select_days(const char *typed);

/** The file of each step of an ID, in order. Ends the program if there is none. */
words find_steps(const char *typed);

/** Like find_steps(), but ends the program unless the ID names exactly one step. */
const char *file_of_step(const char *typed);

/** The path of a script, such as `plots.py`, in whichever day's folder has it. */
const char *script_of_a_day(const char *name);

/** The words of the lines of `common/course.txt` that start with `kind` and a colon. */
words course_facts(const char *kind);

#endif
