/**
 * @file
 * The processes that share a state. `one_rank.c` is for one alone, and `mpi_ranks.c` for `mpirun`.
 */
#ifndef APPS_RANKS_H
#define APPS_RANKS_H

#include "fwt.h"

/** This process, and how many there are. Rank r holds the r-th of so many equal shards. */
typedef struct {
    int mine, count;
} rank_place;

/** Also makes one of the machine's GPUs current. */
rank_place ranks_start(void);

/** Gives every rank the bytes that rank `from` has. */
void ranks_share(void *data, size_t bytes, int from);

/**
 * Transforms a complex64 state of `length` in place. The results lie in swapped order if the input
 * was in natural order, and the other way round.
 */
fwt_status ranks_transform(void *shard, size_t length, double scale);

/** The place of an element in swapped order. For one rank, the two orders are the same. */
size_t ranks_swap_bits(size_t index, size_t length);

/** Says what the ranks have sent each other, if anything. */
void ranks_finish(void);

#endif
