/**
 * @file
 * The options of `./course run` and of a day's program.
 */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "driver/track.h"

typedef struct {
    const char *id; /**< What to run; NULL for everything. */

    const char *size_text; /**< `--size` as it was typed, or NULL. */
    shape_list sizes;
    int dimensions; /**< How many numbers each of `sizes` has. */
    size_t batch;   /**< 0: the driver chooses. */
    uint64_t seed;
    const char *csv;

    const char *backend; /**< `./course` only: "gpu", "sim" or NULL. */
    int arch;            /**< `./course` only: 0 for the card that is present. */
    const char *results; /**< A day's program only: the file in which `./course` collects rows. */
} options;

/** Who is asking: only `./course` chooses the backend and the target. */
typedef enum { FOR_COURSE, FOR_DAY } audience;

/** Ends the program on `--help` and on bad usage. `command` is for the messages. */
options options_parse(int argc, char **argv, const char *command, audience who);

#endif
