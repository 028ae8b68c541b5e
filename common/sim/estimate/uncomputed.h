/**
 * @file
 * Which arrays hold values that a sample has left uncomputed, and whether that matters.
 *
 * Mostly it does not: a sum takes as long for zeros as for anything. It does if what is loaded
 * *decides* an address or a branch, as in a histogram. If such an array comes from a *filler*, a
 * launch that has read nothing, that launch is completed first. Otherwise the estimate says that it
 * rests on unknown data.
 */
#ifndef SIM_ESTIMATE_UNCOMPUTED_H
#define SIM_ESTIMATE_UNCOMPUTED_H

#include "sim/machine/events.h"
#include "sim/machine/heap.h"

/** Gives the sample up as soon as it needs a filler. */
extern const observer uncomputed_observer;

/** The launch that must be completed before the last one is tried again, or NULL. */
const launch *uncomputed_wanted_filler(void);

/** Marks what the last launch has written. */
void uncomputed_note_launch(const launch *l);

/**
 * Marks the destination of a copy, or of a memset if `from` is NULL. NULL also stands for the
 * host's memory. `bytes` are those of the whole transfer.
 */
void uncomputed_note_transfer(allocation *to, allocation *from, size_t bytes);

/** False for an array that is all zeros still, or whose values mean nothing. */
bool has_computed_values(allocation *a);

/** Whether the host may have seen an uncomputed value, and so may do anything. */
bool uncomputed_has_reached_host(void);

#endif
