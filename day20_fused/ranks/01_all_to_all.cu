/**
 * @file
 * A rank's number is just more index bits.
 *
 * Four ranks each hold a quarter of a vector, and may compute only on their own. An all-to-all
 * swaps the two bits that pick the rank with two that lie within a quarter, so that their stages
 * become local too. Here one GPU plays all the ranks; lib/mpi/ does the same between processes.
 */
#include "kernels/multipass_fwt.cuh"

enum { RANK_BITS = 2, RANKS = 1 << RANK_BITS, FLOAT4_BITS = 2, THREADS = 256 };

/** An index, in float4, is made of these fields, from its top bits to its lowest. */
struct place {
    size_t vector;
    unsigned rank, piece;
    size_t offset;
};

static __device__ place place_of(size_t i, int offset_bits)
{
    const size_t pieces_before = i >> offset_bits, shards_before = pieces_before / RANKS;

    return {shards_before / RANKS, (unsigned)(shards_before % RANKS),
            (unsigned)(pieces_before % RANKS), i % ((size_t)1 << offset_bits)};
}

static __device__ size_t index_of(place at, int offset_bits)
{
    return (((at.vector * RANKS + at.rank) * RANKS + at.piece) << offset_bits) + at.offset;
}

/** The only kernel in which data goes from one rank to another. */
static __global__ void all_to_all(const float4 *from, float4 *to, size_t count, int offset_bits)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    const place at = place_of(i, offset_bits);

    if (i < count)
        to[index_of({at.vector, at.piece, at.rank, at.offset}, offset_bits)] = from[i];
}

/** A thread takes one offset in all pieces of one rank. Each piece has come from another rank. */
static __global__ void stages_left(float4 *y, size_t count, int offset_bits)
{
    const size_t column = (size_t)blockIdx.x * THREADS + threadIdx.x;
    const size_t piece_length = (size_t)1 << offset_bits;
    const size_t shards_before = column >> offset_bits, offset = column % piece_length;
    float4 v[RANKS];

    if (column >= count / RANKS)
        return;
    y += shards_before * RANKS * piece_length + offset;
    for (int piece = 0; piece < RANKS; piece++)
        v[piece] = y[piece * piece_length];
    stages_in_registers<RANKS>(v);
    for (int piece = 0; piece < RANKS; piece++)
        y[piece * piece_length] = v[piece];
}

static void launch(fwt_job job)
{
    const size_t count = (job.batch << job.n) >> FLOAT4_BITS;
    const int offset_bits = job.n - FLOAT4_BITS - 2 * RANK_BITS;
    float4 *y = (float4 *)job.y, *swapped = (float4 *)job.workspace;

    // To the local transform, each rank's shard is a short vector of its own.
    fwt_job shards = job;
    shards.n = job.n - RANK_BITS;
    shards.batch = job.batch * RANKS;
    shards.tunable = MAX_ROW_BITS;
    multipass_fwt::launch(shards);

    all_to_all<<<blocks_for(count, THREADS), THREADS>>>(y, swapped, count, offset_bits);
    stages_left<<<blocks_for(count / RANKS, THREADS), THREADS>>>(swapped, count, offset_bits);
    // The transform is complete. This only puts the results back in natural order.
    all_to_all<<<blocks_for(count, THREADS), THREADS>>>(swapped, y, count, offset_bits);
    CUDA_CHECK(cudaGetLastError());
}

static const char *limit(int n)
{
    return n < FLOAT4_BITS + 2 * RANK_BITS ? "each rank must have a float4 for every rank" : NULL;
}

FWT_STEP(.title = "Four ranks on one GPU", .run = launch, .limit = limit,
         .workspace_name = "the swapped array", .workspace_bytes = one_more_array)
