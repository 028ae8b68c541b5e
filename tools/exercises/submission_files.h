/**
 * @file
 * Tells a user's own files from the course's steps, where a command takes an ID.
 *
 * The path of a step is only another way to write its ID. Any other file is meant itself, and so
 * are the exercises' files in any other folder. A handout has no solutions, so there an exercise's
 * ID stands for the student's file.
 */
#ifndef TOOLS_EXERCISES_SUBMISSION_FILES_H
#define TOOLS_EXERCISES_SUBMISSION_FILES_H

#include "exercises/exercise.h"
#include "host/csv_table.h"
#include "host/words.h"
#include "toolchain/build.h"

typedef struct {
    const char *file;
    exercise step; /**< What it is a version of. A step that is no exercise has only its ID. */
} submission_file;

typedef struct {
    submission_file *files;
    size_t count;
} submission_file_list;

/** Empty if it names the course's steps. Ends the program if it is a path with nothing there. */
submission_file_list submission_files_at(const char *typed);

/** In a handout, the student's files of the exercises that an ID names, or of all for NULL. */
submission_file_list submission_files_in_handout(const char *typed);

/**
 * For a command that takes one step or one file. The `file` is NULL for one of the course's own.
 */
submission_file one_submission_file(const char *typed);

/** Builds it into a day's program with that one step. Ends the program if it does not build. */
const char *submission_file_build(const submission_file *own, const build *b,
                                  bool with_simulated_twin);

/** The same in a sandbox, for a command that an instructor may give a student's file. */
const char *submission_file_build_confined(const submission_file *own, const build *b);

/**
 * Runs that program in a sandbox, for the simulator's rows. False,
 * once the cause is printed, if it fails.
 */
bool submission_file_count(const submission_file *own, const char *program, words options,
                           csv_table *rows);

#endif
