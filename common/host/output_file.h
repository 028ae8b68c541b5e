/**
 * @file
 * Writing a file so that it is either whole or as it was before.
 *
 * The data goes to a temporary file beside the target, which then takes the target's place.
 * Every problem ends the program with ::EXIT_BAD_INPUT and the path.
 */
#ifndef HOST_OUTPUT_FILE_H
#define HOST_OUTPUT_FILE_H

#include <stdio.h>

typedef enum {
    CSV_OUTPUT,
    HTML_OUTPUT,
    REPLAY_OUTPUT,
    JSON_OUTPUT,
    NPY_OUTPUT,
    GRADEBOOK_OUTPUT,
    FEEDBACK_OUTPUT,
    SUMMARY_OUTPUT
} output_kind;

/**
 * Every command calls this for each file that the user has named as an output, before its work. It
 * refuses a path that cannot be written, and one where the output would destroy something:
 *
 * - a source file, such as the first of `--csv *.cu`;
 * - a file that another word of `command_line` names too, as an input or as an output;
 * - any other file that does not begin as such an output does, such as a roster.
 *
 * `command_line` ends with NULL. A `path` of NULL stands for an option that was not given.
 */
void output_check(const char *path, output_kind kind, char *const *command_line);

/** Calls `write` on a stream, and puts what it wrote at `path`. */
void output_write(const char *path, void (*write)(FILE *stream, const void *content),
                  const void *content);

#endif
