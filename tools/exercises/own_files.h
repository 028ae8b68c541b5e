/**
 * @file
 * Tells a user's own files from the course's steps, where a command takes an ID.
 *
 * The path of a step is only another way to write its ID. Any other file is meant itself, and so
 * are the exercises' files in any other folder. A handout has no solutions, so there an exercise's
 * ID stands for the student's file.
 */
#ifndef TOOLS_EXERCISES_OWN_FILES_H
#define TOOLS_EXERCISES_OWN_FILES_H

#include "exercises/exercise.h"
#include "host/csv_table.h"
#include "toolchain/build.h"

typedef struct {
    path file;
    exercise step; /**< What it is a version of. A step that is no exercise has only its ID. */
} own_file;

typedef struct {
    own_file *files;
    size_t count;
} own_file_list;

/** Empty if it names the course's steps. Ends the program if it is a path with nothing there. */
own_file_list own_files_at(const char *typed);

/** In a handout, the student's files of the exercises that an ID names, or of all for NULL. */
own_file_list own_files_in_handout(const char *typed);

/**
 * For a command that takes one step or one file. The `file` is empty for one of the course's own.
 */
own_file one_own_file(const char *typed);

/** Builds it into a day's program with that one step. Ends the program if it does not build. */
path own_file_build(const own_file *own, const build *b, bool with_simulated_twin);

/** The same in a sandbox, for a command that an instructor may give a student's file. */
path own_file_build_confined(const own_file *own, const build *b);

/**
 * Runs that program in a sandbox, for the simulator's rows. `options` is cut into words. False,
 * once the cause is printed, if it fails.
 */
bool own_file_count(const own_file *own, const char *program, char *options, csv_table *rows);

#endif
