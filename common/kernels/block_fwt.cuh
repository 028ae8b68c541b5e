/**
 * @file
 * Day 16's finished kernel, for the days that build on it: `block_fwt::launch(job)`.
 *
 * One block transforms one vector, of N = 2 to 14 on any card. `job.y` may be `job.x`.
 * A test holds this text to day16_intrablock/fwt/06_more_shared_memory.cu.
 */
#ifndef KERNELS_BLOCK_FWT_CUH
#define KERNELS_BLOCK_FWT_CUH

#include "kernels/butterflies.cuh"
#include "tracks/fwt_track.h"

namespace block_fwt
{

/** A float4 has 2^2 floats, a warp has 2^5 lanes, and a thread holds up to 2^4 chunks. */
enum { FLOAT4_BITS = 2, LANE_BITS = 5, MAX_CHUNK_BITS = 4 };
enum { WARP_SIZE = 1 << LANE_BITS, MAX_THREADS = 512 };

static const unsigned ALL_LANES = 0xffffffff;

/** Runs the stages whose pairs are fewer than `lanes` lanes apart. */
template <int CHUNKS> static __device__ void stages_across_lanes(float4 *v, unsigned lanes)
{
    for (unsigned distance = 1; distance < lanes; distance *= 2) {
        // The higher lane of a pair subtracts. A sign does that without a branch.
        const float sign = (threadIdx.x & distance) ? -1.0f : 1.0f;

        for (int c = 0; c < CHUNKS; c++) {
            v[c].x = sign * v[c].x + __shfl_xor_sync(ALL_LANES, v[c].x, distance);
            v[c].y = sign * v[c].y + __shfl_xor_sync(ALL_LANES, v[c].y, distance);
            v[c].z = sign * v[c].z + __shfl_xor_sync(ALL_LANES, v[c].z, distance);
            v[c].w = sign * v[c].w + __shfl_xor_sync(ALL_LANES, v[c].w, distance);
        }
    }
}

/** Where place i really lies. Each warp's row of the tile is permuted in its own way. */
static __device__ unsigned swizzle(unsigned i)
{
    const unsigned GROUP = 8; // The float4 that cover the banks once, and are served together.
    const unsigned rows = blockDim.x / WARP_SIZE, row = i / WARP_SIZE;
    const unsigned columns_at_once = max(GROUP / rows, 1u);

    return i ^ ((row * columns_at_once) % GROUP);
}

/**
 * Leaves this thread's values at place `leave_at`, and takes those at place `take_from`. The way
 * back needs no further barrier first: it writes where this thread alone has read.
 */
template <int CHUNKS>
static __device__ void exchange(float4 *v, unsigned leave_at, unsigned take_from)
{
    extern __shared__ float4 tile[];

    for (int c = 0; c < CHUNKS; c++)
        tile[c * blockDim.x + swizzle(leave_at)] = v[c];
    __syncthreads();
    for (int c = 0; c < CHUNKS; c++)
        v[c] = tile[c * blockDim.x + swizzle(take_from)];
}

template <int CHUNKS> static __global__ void __launch_bounds__(MAX_THREADS) transform(fwt_job job)
{
    const unsigned t = threadIdx.x, threads = blockDim.x, length = CHUNKS * threads; // In float4.
    const float4 *x = (const float4 *)job.x + (size_t)blockIdx.x * length;
    float4 *y = (float4 *)job.y + (size_t)blockIdx.x * length;
    float4 v[CHUNKS];

    for (int c = 0; c < CHUNKS; c++)
        v[c] = first_two_stages(x[c * threads + t], job.scale);
    stages_in_registers<CHUNKS>(v);
    stages_across_lanes<CHUNKS>(v, min(threads, WARP_SIZE));

    if (threads > WARP_SIZE) {
        // Neighbouring threads take over from the same lane of neighbouring warps.
        const unsigned warps = threads / WARP_SIZE, from_warp = t % warps, from_lane = t / warps;
        const unsigned transposed = from_warp * WARP_SIZE + from_lane;

        exchange<CHUNKS>(v, t, transposed);
        stages_across_lanes<CHUNKS>(v, warps);
        exchange<CHUNKS>(v, transposed, t);
    }

    for (int c = 0; c < CHUNKS; c++)
        y[c * threads + t] = v[c];
}

static void launch(fwt_job job)
{
    static void (*const kernels[])(fwt_job) = {transform<1>, transform<2>, transform<4>,
                                               transform<8>, transform<16>};
    const int bits = job.n - FLOAT4_BITS; // A vector is 2^bits float4.
    const int chunk_bits = min(max(bits - LANE_BITS, 0), MAX_CHUNK_BITS); // Fill a warp first.
    const unsigned threads = 1u << (bits - chunk_bits);
    const int bytes = sizeof(float) << job.n;

    CUDA_CHECK(cudaFuncSetAttribute(kernels[chunk_bits],
                                    cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    kernels[chunk_bits]<<<job.batch, threads, bytes>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

} // namespace block_fwt

/** The longest row that a block can hold on every card: 64 KiB. */
enum { MAX_ROW_BITS = 14 };

/** The stages of the lowest `row_bits` index bits, and the scale. Rows are simply a batch. */
static inline void transform_rows(fwt_job job, int row_bits)
{
    job.batch <<= job.n - row_bits;
    job.n = row_bits;
    block_fwt::launch(job);
}

#endif
