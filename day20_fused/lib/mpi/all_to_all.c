#include "all_to_all.h"

#include "device.h"

/** A chunk is capped because MPI's counts are ints, and some MPIs also total them in an int. */
enum { USUAL_CHUNK_BYTES = 32 << 20, MAX_CHUNK_BYTES = 1 << 30 };

typedef enum { SHARD_TO_OUTGOING, INCOMING_TO_SHARD } direction;

cudaError_t fwt_open_exchange(exchange *e, const fwt_mpi_options *options)
{
    const size_t ranks = e->ranks.count;
    const size_t wanted = options->chunk_bytes > 0 ? options->chunk_bytes : USUAL_CHUNK_BYTES;
    const bool is_on_device = options->memory == FWT_MPI_ASK ? fwt_mpi_takes_device_memory()
                                                             : options->memory == FWT_MPI_DEVICE;
    void *buffers = NULL;

    e->report.memory = is_on_device ? FWT_MPI_DEVICE : FWT_MPI_PINNED;
    if (ranks == 1)
        return cudaSuccess;
    e->share_bytes = wanted < ranks ? 1 : smaller(wanted, MAX_CHUNK_BYTES) / ranks;
    e->share_bytes = smaller(e->share_bytes, e->piece_bytes);
    e->report.buffer_bytes = 2 * ranks * e->share_bytes;

    const cudaError_t error = is_on_device ? cudaMalloc(&buffers, e->report.buffer_bytes)
                                           : cudaMallocHost(&buffers, e->report.buffer_bytes);
    if (error == cudaSuccess) {
        e->outgoing = buffers;
        e->incoming = e->outgoing + ranks * e->share_bytes;
    }
    return error;
}

/** Copies one share, `bytes` at `offset`, of every piece except the one that stays on this rank. */
static fwt_status copy_shares(const exchange *e, direction way, size_t offset, size_t bytes)
{
    cudaError_t error = cudaSuccess;

    for (int other = 0; other < e->ranks.count && error == cudaSuccess; other++) {
        char *in_shard = e->shard + other * e->piece_bytes + offset;
        char *to = way == SHARD_TO_OUTGOING ? e->outgoing + other * bytes : in_shard;
        const char *from = way == SHARD_TO_OUTGOING ? in_shard : e->incoming + other * bytes;

        if (other != e->ranks.mine)
            error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, e->stream);
    }
    // MPI knows nothing of streams, so the copies must be over before it touches a buffer.
    const cudaError_t waited = cudaStreamSynchronize(e->stream);
    return status_of(error != cudaSuccess ? error : waited);
}

fwt_status fwt_all_to_all(exchange *e)
{
    const rank_group *ranks = &e->ranks;

    for (size_t offset = 0; offset < e->piece_bytes; offset += e->share_bytes) {
        const size_t bytes = smaller(e->share_bytes, e->piece_bytes - offset);

        fwt_status status = fwt_agree(ranks, copy_shares(e, SHARD_TO_OUTGOING, offset, bytes));
        if (status != FWT_SUCCESS)
            return status;
        fwt_insist(ranks, MPI_Alltoall(e->outgoing, (int)bytes, MPI_BYTE, e->incoming, (int)bytes,
                                       MPI_BYTE, ranks->comm));
        e->report.bytes_sent += (ranks->count - 1) * bytes;
        status = fwt_agree(ranks, copy_shares(e, INCOMING_TO_SHARD, offset, bytes));
        if (status != FWT_SUCCESS)
            return status;
    }
    return FWT_SUCCESS;
}

void fwt_close_exchange(const exchange *e)
{
    // The ranks have agreed on a status by now, so a failure here must not change it.
    if (e->outgoing != NULL && e->report.memory == FWT_MPI_DEVICE)
        cudaFree(e->outgoing);
    else if (e->outgoing != NULL)
        cudaFreeHost(e->outgoing);
}
