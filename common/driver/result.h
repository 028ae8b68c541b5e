/**
 * @file
 * What became of one step at one shape: a row of the table and of the CSV file.
 */
#ifndef DRIVER_RESULT_H
#define DRIVER_RESULT_H

#include "host/text.h"
#include "sim/public/counts.h"
#include "sim/public/estimate.h"
#include "timing/phases.h"
#include "timing/timing.h"

typedef enum { STATUS_FAIL, STATUS_PASS, STATUS_SKIP } status;

/** A missing number is NaN, and a missing text empty. result.c lists the texts, to send them. */
typedef struct {
    const char *step, *title;
    const char *backend; /**< "gpu", "sim" or "cpu". */
    const char *card;
    const char *shape, *dtype;
    const char *size; /**< As `--size` takes it. */
    size_t batch;
    double copy_bytes; /**< What a copy of the input reads and writes. */
    double error;      /**< Relative L2, on random input. */
    timing time;
    const char *baseline;
    double ratio;        /**< The step's time over the baseline's. */
    const char *library; /**< A second baseline, if the track has one. */
    double library_ratio;
    double rate; /**< In `unit`, for a problem that has one. */
    const char *unit;
    const char *tune; /**< The value of its tunable, if it has one. */
    phase_split phases;
    const char *cache; /**< Where a timed kernel found its data: "cold", "L2" or "mixed". */
    const char *note;  /**< Why it failed or was skipped. */
    counts counts;     /**< Of one call of a simulated kernel. */
    estimate_card estimated_for; /**< If so, it was verified at small shapes only. */
    estimate estimate;
    double estimated_copies; /**< Over the estimate for a copy, in a track that is held to one. */
    counter_set shown_counters;
    status status;
} result;

typedef struct {
    result *rows;
    size_t count;
} result_list;

static inline bool has_counts(const result *r)
{
    return r->status == STATUS_PASS && r->counts.of[LAUNCHES] > 0;
}

static inline bool has_phases(const result *r)
{
    return r->status == STATUS_PASS && r->phases.bytes[MMA] > 0;
}

/** The most that any launch took, over what a copy would take for its bytes. */
static inline double slowest_phase(const result *r)
{
    return r->phases.most_us_per_byte * r->copy_bytes * r->ratio / r->time.median_us;
}

/** "pass", "fail" or "skip". */
const char *status_name(status s);

/** Writes the rows as CSV, replacing the file only once they are all there. */
void results_write_csv(const result_list *results, const char *path);

/** For another program of the same build: writes the struct, and after it each of its texts. */
void result_send(FILE *to, result r);

/** False at the end of the file. */
bool result_receive(FILE *from, result *r);

/** Prints how many passed, failed and were skipped, and returns the program's exit status. */
int results_conclude(const result_list *results);

#endif
