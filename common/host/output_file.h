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

/** Refuses a path that cannot be written, before long work is spent on its content. */
void output_check(const char *path);

/** Calls `write` on a stream, and puts what it wrote at `path`. */
void output_write(const char *path, void (*write)(FILE *stream, const void *content),
                  const void *content);

#endif
