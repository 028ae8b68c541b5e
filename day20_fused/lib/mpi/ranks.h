/**
 * @file
 * What the ranks must settle among themselves. Not for callers.
 *
 * A rank that returned early would leave the others waiting for it for ever. So each only notes
 * what went wrong, and all of them learn of it together, before their next exchange.
 */
#ifndef FWT_RANKS_H
#define FWT_RANKS_H

#include "fwt_mpi.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    MPI_Comm comm;
    int count, mine;
} rank_group;

/** Fills in `ranks`. False if MPI is not running, or `comm` is null or an intercommunicator. */
bool fwt_join(MPI_Comm comm, rank_group *ranks);

/**
 * Every rank calls it with its own status, and all get the largest: success only if all succeeded.
 */
fwt_status fwt_agree(const rank_group *ranks, fwt_status mine);

/** Whether all ranks passed the same `value`. Every rank must call it. */
bool fwt_is_same_everywhere(const rank_group *ranks, uint64_t value);

/** Takes the result of a call of MPI, and aborts the job unless it is a success. */
void fwt_insist(const rank_group *ranks, int result);

/** Whether MPI says that it can take pointers to device memory. */
bool fwt_mpi_takes_device_memory(void);

#endif
