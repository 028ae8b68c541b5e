/**
 * @file
 * Make the element a float4.
 *
 * Its four floats differ in the two lowest bits, so two more stages stay in registers. And every
 * load and store, global or shared, moves four times as much for one instruction.
 */
#include "one_block.h"

/** A float4 has 2^2 floats, a warp has 2^5 lanes, and a thread holds up to 2^4 chunks. */
enum { FLOAT4_BITS = 2, LANE_BITS = 5, MAX_CHUNK_BITS = 4 };

template <int CHUNKS> static __global__ void transform(fwt_job job)
{
    extern __shared__ float4 tile[];
    const unsigned t = threadIdx.x, threads = blockDim.x, length = CHUNKS * threads; // In float4.
    const float4 *x = (const float4 *)job.x + (size_t)blockIdx.x * length;
    float4 *y = (float4 *)job.y + (size_t)blockIdx.x * length;
    float4 v[CHUNKS];

    //> Load this thread's float4, and run the stages within each and among them.
    for (int c = 0; c < CHUNKS; c++)
        v[c] = first_two_stages(x[c * threads + t], job.scale);
    stages_in_registers<CHUNKS>(v);

    for (int c = 0; c < CHUNKS; c++)
        tile[c * threads + t] = v[c];
    __syncthreads();

    //> [01 02] Run the stages that are left in the tile.
    for (unsigned distance = 1; distance < threads; distance *= 2) {
        for (unsigned pair = t; pair < length / 2; pair += threads) {
            const unsigned i = lower_of_pair(pair, distance);
            butterfly(&tile[i], &tile[i + distance]);
        }
        __syncthreads();
    }

    for (int c = 0; c < CHUNKS; c++)
        y[c * threads + t] = tile[c * threads + t];
}

static void launch(fwt_job job)
{
    static void (*const kernels[])(fwt_job) = {transform<1>, transform<2>, transform<4>,
                                               transform<8>, transform<16>};
    const int bits = job.n - FLOAT4_BITS; // A vector is 2^bits float4.
    const int chunk_bits = min(max(bits - LANE_BITS, 0), MAX_CHUNK_BITS); // Fill a warp first.
    const unsigned threads = 1u << (bits - chunk_bits);

    kernels[chunk_bits]<<<job.batch, threads, sizeof(float) << job.n>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

FWT_STEP(.title = "float4 register blocking", .run = launch, .limit = float4_and_48_kib)
