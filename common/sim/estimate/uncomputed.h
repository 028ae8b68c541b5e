/**
 * @file
 * Which arrays hold values that a sample has left uncomputed, and whether that matters.
 *
 * Mostly it does not matter: a sum takes as long for zeros as for anything. It matters if a loaded
 * value *decides* an address or a branch, as in a histogram, or if the host reads a count from the
 * array. The launch that should have made those values is then run in full, if it is a *producer*:
 * one that is affordable, and whose input was computed and is still there. Otherwise the estimate
 * says that it rests on unknown data.
 */
#ifndef SIM_ESTIMATE_UNCOMPUTED_H
#define SIM_ESTIMATE_UNCOMPUTED_H

#include "sim/estimate/footprint.h"
#include "sim/machine/events.h"

/** The most steps that a producer may take. A core does about 2^25 in a second. */
enum { MAX_PRODUCER_STEPS = 1 << 29 };

/** Gives the sample up as soon as it needs a producer's values. */
extern const observer uncomputed_observer;

/** What the sample has touched. The caller frees it. */
footprint uncomputed_take_footprint(const launch *l);

/** Whether the arrays that decided an earlier launch's addresses and branches are unchanged. */
bool uncomputed_decides_alike(const footprint *earlier);

/** The array for whose values the sample was given up, or NULL. */
allocation *uncomputed_wanted_array(const launch *l);

/**
 * Runs the array's producer in full, if there is one and it takes at most `affordable` steps.
 * Returns the steps that were run.
 */
double uncomputed_complete(allocation *a, double affordable);

/**
 * Marks the arrays that a launch has written as computed or not, and takes ownership of `touched`.
 * `steps` is what a full run would take, or 0 if the launch was run in full.
 */
void uncomputed_note_launch(const launch_config *config, footprint touched, double steps);

/**
 * Marks the destination of a copy or memset of `bytes` bytes as computed or not. `to` or `from` is
 * NULL for the host's ordinary memory, and `from` for a memset.
 */
void uncomputed_note_transfer(allocation *to, allocation *from, size_t bytes);

/** False for device memory that nothing has written yet, or that holds uncomputed values. */
bool has_computed_values(allocation *a);

/** Whether the host may have seen an uncomputed value, and so may not act as in a real run. */
bool uncomputed_has_reached_host(device *d);

#endif
