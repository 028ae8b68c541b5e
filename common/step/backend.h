/**
 * @file
 * All that differs between a program linked for the GPU and one linked for the simulator.
 */
#ifndef STEP_BACKEND_H
#define STEP_BACKEND_H

#include "sim/public/block_order.h"
#include "sim/public/counts.h"
#include "sim/public/estimate.h"
#include "sim/public/grouping.h"
#include "sim/public/options.h"

#include <stdbool.h>

/** True in the simulator, whose device memory is host memory and whose kernels have no time. */
extern const bool backend_is_simulated;

/** The cause of the last error, where the backend knows more than its code. Else NULL. */
const char *backend_fault_report(void);

/** Gives an array the name by which the simulator's reports will call it. */
void backend_name_array(const void *array, const char *role);

/** For a program whose kernels are known to be right: the simulator then runs faster. */
void backend_trust_kernels(void);

/** What the simulator has reported so far. All zero on a GPU. */
sim_tally backend_reports_made(void);

/** Sets the simulator's steps without progress after which a loop counts as endless. */
void backend_limit_steps(uint64_t steps);

/** The simulator runs each block's warps in step, and looks for no races. */
void backend_run_in_lockstep(void);

/** Code that this file calls in its headers is shown at the line of the call. Call it before any
 * launch. */
void backend_show_lines_of(const char *file);

/** Chooses the order in which the simulator starts blocks. A GPU chooses its own. */
void backend_order_blocks(block_order order);

/** Turns the counting of launches on or off. A GPU counts nothing. */
void backend_count(bool is_on);

/**
 * From now on the simulator runs only a sample of each launch, for an estimate of its time on that
 * card. `NO_ESTIMATE` ends that.
 */
void backend_estimate_for(estimate_card card);

/** Of all that has been counted. `why` says why there is none, or what is in doubt. */
estimate backend_estimate(const char **why);

/** From now on, each sample also gives the estimates that backend_write_estimates() needs. */
void backend_estimate_for_all_cards(void);

/** Writes, as CSV, the estimate of all that has been counted: a row for each card, in order. */
void backend_write_estimates(const char *csv);

/** For a copy that reads and writes so many bytes in all. */
double backend_estimate_copy_us(double bytes);

/** What to say about the launches that have been counted. */
typedef struct {
    FILE *to; /**< NULL for nothing. */
    const char *heading;
    bool lists; /**< Adds a table, grouped by `by`. */
    grouping by;
    bool always_draws; /**< The worst line is drawn even if it wastes nothing. */
    bool shows_estimates;
    const char *csv; /**< If not NULL, gets a row for each launch. */
} counter_report;

/** From now on the simulator keeps its reports for a page. */
void backend_log_reports(void);

/**
 * Appends a section for html.h to that file, about what has been counted and reported. `failure` is
 * NULL, or says what is wrong.
 */
void backend_add_section(const char *file, const char *heading, const char *failure);

/**
 * The simulator drops what it has recorded for a replay, and records the launches that follow.
 * `watched` is an address on the device whose last writer the replay must have, or NULL.
 */
void backend_begin_recording(const void *watched);
void backend_end_recording(void);

/** Writes the recording as a value of JSON. */
void backend_put_recording(FILE *json);

/** Their total. Counting then starts afresh. */
counts backend_take_counts(const counter_report *report);

#endif
