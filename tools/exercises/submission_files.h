/**
 * @file
 * Tells submissions from the course's steps, where a command takes an ID or a path.
 *
 * The path of one of the course's steps is only another way to write its ID. Any other file is a
 * submission, and any other folder stands for the submissions in it. A handout has no solutions, so
 * there an exercise's ID stands for its submission in the workspace.
 */
#ifndef TOOLS_EXERCISES_SUBMISSION_FILES_H
#define TOOLS_EXERCISES_SUBMISSION_FILES_H

#include "exercises/exercise.h"
#include "host/csv_table.h"
#include "host/words.h"
#include "toolchain/build.h"

typedef struct {
    const char *file;
    /** The step that the file is a version of. Only `id` is set if that is no exercise. */
    exercise step;
    bool is_given; /**< The file is one of a problem's own, such as its solution. */
} submission_file;

typedef struct {
    submission_file *files;
    size_t count;
} submission_file_list;

/**
 * The submissions at a path. None if `typed` names the course's steps or a custom problem. Ends the
 * program if `typed` looks like a submission's path, and nothing is there.
 */
submission_file_list submission_files_at(const char *typed);

/** In a handout, the workspace's submissions for the exercises of an ID, or all for NULL. */
submission_file_list submission_files_in_handout(const char *typed);

/**
 * The files that come with the problems of an ID or a folder: for each, `starter.cu`, `plain.cu`
 * and `solution.cu`, as far as it has them. None if `typed` names no problem.
 */
submission_file_list solution_files_of(const char *typed);

/**
 * For a command that takes one step or one submission. `file` is NULL if `typed` names a step, and
 * the best solution if it names a challenge.
 */
submission_file one_submission_file(const char *typed);

/**
 * For each submission, builds a day's program that has it as its only step. Returns their paths.
 * Ends the program if a build fails.
 */
words submission_files_build(submission_file_list list, const build *b, bool with_simulated_twin);

/** Builds one such program in a sandbox, since the file may be someone else's. */
const char *submission_file_build_confined(const submission_file *submitted, const build *b);

/**
 * Runs a simulated `program` from submission_file_build_confined() in a sandbox, and reads its
 * counters into `rows`. If it fails, prints the cause and returns false.
 */
bool submission_file_count(const submission_file *submitted, const char *program, words options,
                           csv_table *rows);

#endif
