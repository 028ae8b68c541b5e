/**
 * @file
 * Which arrays hold values that a sample has left uncomputed, and whether that matters.
 *
 * Mostly it does not: a sum takes as long for zeros as for anything. It does if what is loaded
 * *decides* an address or a branch, as in a histogram, or if the host takes a count from it. The
 * launch that should have made those values is then run in full, if it is a *producer*: one that
 * is affordable, and whose input was computed and is still there. Otherwise the estimate says that
 * it rests on unknown data.
 */
#ifndef SIM_ESTIMATE_UNCOMPUTED_H
#define SIM_ESTIMATE_UNCOMPUTED_H

#include "sim/estimate/footprint.h"
#include "sim/machine/events.h"

/** In steps, of which a core does about 2^25 in a second. */
enum { MAX_PRODUCER_STEPS = 1 << 29 };

/** Gives the sample up as soon as it needs a producer's values. */
extern const observer uncomputed_observer;

/** What the sample has touched. The caller frees it. */
footprint uncomputed_take_footprint(const launch *l);

/** Whether all that has decided an earlier launch's addresses and branches is as it was then. */
bool uncomputed_decides_alike(const footprint *earlier);

/** The array for whose values the sample was given up, or NULL. */
allocation *uncomputed_wanted_array(const launch *l);

/**
 * Runs the array's producer in full, if it has one and that takes no more steps than are
 * `affordable`. Returns the steps that it has taken.
 */
double uncomputed_complete(allocation *a, double affordable);

/**
 * Marks what a launch has written, and takes over its footprint. `steps` are those that a full
 * run would take, or 0 if all of it has been run.
 */
void uncomputed_note_launch(const launch_config *config, footprint touched, double steps);

/**
 * Marks the destination of a copy, or of a memset if `from` is NULL. NULL also stands for the
 * host's memory. `bytes` are those of the whole transfer.
 */
void uncomputed_note_transfer(allocation *to, allocation *from, size_t bytes);

/** False for an array that is all zeros still, or whose values mean nothing. */
bool has_computed_values(allocation *a);

/** Whether the host may have seen an uncomputed value, and so may do anything. */
bool uncomputed_has_reached_host(device *d);

#endif
