/**
 * @file
 * The command line of the `.npy` tool.
 */
#ifndef APPS_TRANSFORM_OPTIONS_H
#define APPS_TRANSFORM_OPTIONS_H

typedef struct {
    const char *input, *output;
    double norm_power; /**< The result is divided by the length to this power. */
    int axis;          /**< As NumPy counts: -1 is the last. */
} transform_options;

/** Ends the program on `--help` and on bad usage. */
transform_options transform_options_parse(int argc, char **argv);

#endif
