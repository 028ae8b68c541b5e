/**
 * @file
 * The exchange between the ranks, in place and a chunk at a time. Not for callers.
 *
 * A rank's shard is divided into one *piece* for each rank. Piece c of rank r changes places with
 * piece r of rank c. A *chunk* is what one `MPI_Alltoall` moves. It takes an equal *share* of every
 * piece, so each call keeps all links busy.
 */
#ifndef FWT_ALL_TO_ALL_H
#define FWT_ALL_TO_ALL_H

#include "ranks.h"

#include <cuda_runtime_api.h>

typedef struct {
    rank_group ranks;
    cudaStream_t stream;
    char *shard;
    size_t piece_bytes, share_bytes;
    char *outgoing, *incoming; /**< Two buffers, of one chunk each. */
    fwt_mpi_report report;
} exchange;

/**
 * Allocates the two buffers, on the current device or in pinned memory. The caller must have set
 * the fields of `e` up to `piece_bytes`.
 */
cudaError_t fwt_open_exchange(exchange *e, const fwt_mpi_options *options);

/** Every rank calls it, and all get the same status. After a success, the stream is idle. */
fwt_status fwt_all_to_all(exchange *e);

/** Frees the buffers, if there are any. */
void fwt_close_exchange(const exchange *e);

#endif
