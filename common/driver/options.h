/**
 * @file
 * The options of `./course run` and of a day's program.
 *
 * They are parsed once, into one struct. The tool parses them too, so that it can refuse bad ones
 * before it builds anything.
 */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "sim/public/block_order.h"
#include "sim/public/estimate.h"
#include "sim/public/grouping.h"
#include "verify/track.h"

typedef struct {
    const char *id; /**< What to run; NULL for everything. */

    const char *size_text; /**< `--size` as it was typed, or NULL. */
    shape_list sizes;
    int dimensions;        /**< How many numbers each of `sizes` has. */
    size_t batch;          /**< 0: the driver chooses. */
    const char *tune_text; /**< `--tune` as it was typed, or NULL. */
    int tunables[MAX_SHAPES];
    size_t tunable_count;
    reduction op;
    const char *types_text; /**< `--dtype` as it was typed, or NULL. */
    type_set types;
    uint64_t seed;
    const char *csv;

    bool counters;
    bool lists_counters; /**< `--by` was given. */
    grouping by;
    block_order order;
    estimate_card estimates_for;
    const char *html;
    const char *replay;

    // Only for `./course`:
    const char *backend; /**< "gpu", "sim" or NULL. */
    int arch;            /**< 0 for the card that is present. */

    // Only for a day's program, when another program runs it:
    const char *results;   /**< The file to which it appends its rows. */
    const char *sections;  /**< The file to which it appends its sections of a page. */
    const char *all_cards; /**< With `--estimate`: see backend_write_estimates(). */
    bool kernels_only;     /**< Leaves out the CPU steps. */
    bool without_edges;    /**< Checks only the shapes that it shows. */
    bool once;             /**< See watch_step(). `csv` gets a row for each simulated launch. */
    bool profiled;         /**< Likewise, but at a GPU's sizes. `csv` gets a row for each shape. */
    const char *save;      /**< See watch_step(). */
} options;

/** Who is asking: only `./course` chooses the backend and the target. */
typedef enum { FOR_COURSE, FOR_PROFILE, FOR_DAY } audience;

/** Ends the program on `--help` and on bad usage. `command` is for the messages. */
options options_parse(int argc, char **argv, const char *command, audience who);

/** An option's whole number. Ends the program if it is none, or out of range. */
size_t parse_number(const char *option, const char *text, size_t least, size_t most);

/** The value of `--backend`. Ends the program unless it is "gpu" or "sim". */
const char *parse_backend(const char *text);

#endif
