/**
 * @file
 * The transform of one vector that is spread over the ranks of an MPI communicator.
 *
 * With P ranks, rank r holds the `length / P` elements from `r * length / P` on: its *shard*. So
 * the rank's number is the top log2(P) bits of an element's index. A rank's work runs on the GPU
 * that holds its shard, so choose that with `cudaSetDevice` before you allocate.
 *
 * @code
 * fwt_mpi_options options = FWT_MPI_DEFAULT_OPTIONS;
 * options.scale = 1.0 / (1 << 18);
 * fwt_status status = fwt_mpi_transform(shard, shard, (size_t)1 << 36, MPI_COMM_WORLD, &options);
 * @endcode
 */
#ifndef FWT_MPI_H
#define FWT_MPI_H

#include "fwt.h"

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Where the results end up. The numbers never change. */
typedef enum fwt_mpi_order {
    /** Where fwt_transform() would put them. That takes two all-to-alls. */
    FWT_MPI_NATURAL = 0,
    /**
     * Result i is at place fwt_mpi_swap_bits() of i, where places count through all shards. That
     * takes one all-to-all. If the input is itself in swapped order, the output is in natural
     * order, so a transform and its inverse need only one each.
     */
    FWT_MPI_SWAPPED = 1,
} fwt_mpi_order;

/** The memory that MPI is handed. The numbers never change. */
typedef enum fwt_mpi_memory {
    FWT_MPI_ASK = 0,    /**< Device memory if MPI says that it is CUDA-aware, and else pinned. */
    FWT_MPI_PINNED = 1, /**< On the host. Any MPI can take it. */
    /** Device memory, for an MPI that is CUDA-aware but does not say so. Any other MPI crashes. */
    FWT_MPI_DEVICE = 2,
} fwt_mpi_memory;

/** What a call did on this rank. */
typedef struct fwt_mpi_report {
    size_t bytes_sent;     /**< To the other ranks, all together. */
    size_t buffer_bytes;   /**< The memory that the call allocated for its buffers. */
    fwt_mpi_memory memory; /**< The kind of memory of the buffers: pinned or device. */
} fwt_mpi_report;

/**
 * Start from ::FWT_MPI_DEFAULT_OPTIONS and change what you need. Later versions only add fields at
 * the end. The ranks may differ in `stream`, `memory` and `report`, and in nothing else.
 */
typedef struct fwt_mpi_options {
    size_t struct_size;         /**< Tells the library which fields its caller knows. */
    double scale;               /**< Multiplies every output. Default 1. */
    struct CUstream_st *stream; /**< A `cudaStream_t` of the shard's device. Default: stream 0. */
    fwt_type type;              /**< Default ::FWT_FLOAT32. */
    fwt_mpi_order order;        /**< Default ::FWT_MPI_NATURAL. */
    fwt_mpi_memory memory;      /**< Default ::FWT_MPI_ASK. */
    /**
     * The most that one `MPI_Alltoall` moves for a rank, though never more than 1 GiB or less than
     * a byte for each rank. The call takes two buffers of this size. Default 0, for 32 MiB.
     */
    size_t chunk_bytes;
    fwt_mpi_report *report; /**< If not NULL, it is filled in on success. Default NULL. */
} fwt_mpi_options;

/** The initialiser for ::fwt_mpi_options. */
#define FWT_MPI_DEFAULT_OPTIONS                                                                \
    {                                                                                          \
        sizeof(fwt_mpi_options), 1.0, NULL, FWT_FLOAT32, FWT_MPI_NATURAL, FWT_MPI_ASK, 0, NULL \
    }

/**
 * Computes `output = scale * H * input` for the whole vector. Every rank of `comm` must call it.
 *
 * It starts after the work that is queued on the stream, and returns when the output is complete.
 * It uses only collective calls, so the caller's own messages on `comm` are not disturbed.
 *
 * A bad argument or a CUDA error on any rank gives all ranks the same status. After a bad argument,
 * or if the buffers cannot be allocated, no rank's output has been touched. The exception is a rank
 * that passes `MPI_COMM_NULL`, which cannot tell the other ranks. If a call of MPI fails, there is
 * no way left to tell them either, so the job is aborted whatever the communicator's error handler.
 *
 * @param input   This rank's shard, in memory that its device can reach.
 * @param output  As many elements: either `input` itself, or none of its elements.
 * @param length  Of the whole vector: a power of two, and at least the square of the ranks.
 * @param comm    Its number of ranks is a power of two. They may share GPUs.
 * @param options NULL for the defaults.
 */
fwt_status fwt_mpi_transform(const void *input, void *output, size_t length, MPI_Comm comm,
                             const fwt_mpi_options *options);

/**
 * Swaps the top log2(`ranks`) bits of an index with as many below them. That leads from an element
 * to its place in ::FWT_MPI_SWAPPED order, and from a place back to its element.
 *
 * With a length and ranks that fwt_mpi_transform() would refuse, it returns the index as it is.
 */
size_t fwt_mpi_swap_bits(size_t index, size_t length, int ranks);

#ifdef __cplusplus
}
#endif

#endif
