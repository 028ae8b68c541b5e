/**
 * @file
 * Trade values inside a warp with shuffles, and use shared memory only across warps.
 *
 * Lanes l and l xor d hold the two halves of a pair, so five stages need no memory at all. For the
 * rest, the threads swap places until the warp's number has become the low bits of the lane's.
 */
#include "one_block.h"

/** A float4 has 2^2 floats, a warp has 2^5 lanes, and a thread holds up to 2^4 chunks. */
enum { FLOAT4_BITS = 2, LANE_BITS = 5, MAX_CHUNK_BITS = 4 };
enum { WARP_SIZE = 1 << LANE_BITS };

static const unsigned ALL_LANES = 0xffffffff;

/** Runs the stages whose pairs are fewer than `lanes` lanes apart. */
template <int CHUNKS> static __device__ void stages_across_lanes(float4 *v, unsigned lanes)
{
    //> For each of those bits, trade all of v with the partner lane, and add or subtract.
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

/**
 * Leaves this thread's values at place `leave_at`, and takes those at place `take_from`. The way
 * back needs no further barrier first: it writes where this thread alone has read.
 */
template <int CHUNKS>
static __device__ void exchange(float4 *v, unsigned leave_at, unsigned take_from)
{
    extern __shared__ float4 tile[];

    for (int c = 0; c < CHUNKS; c++)
        tile[c * blockDim.x + leave_at] = v[c];
    __syncthreads();
    for (int c = 0; c < CHUNKS; c++)
        v[c] = tile[c * blockDim.x + take_from];
}

template <int CHUNKS> static __global__ void transform(fwt_job job)
{
    const unsigned t = threadIdx.x, threads = blockDim.x, length = CHUNKS * threads; // In float4.
    const float4 *x = (const float4 *)job.x + (size_t)blockIdx.x * length;
    float4 *y = (float4 *)job.y + (size_t)blockIdx.x * length;
    float4 v[CHUNKS];

    //> [03] Load, run this thread's own stages, and then those across the lanes of one warp.
    for (int c = 0; c < CHUNKS; c++)
        v[c] = first_two_stages(x[c * threads + t], job.scale);
    stages_in_registers<CHUNKS>(v);
    stages_across_lanes<CHUNKS>(v, min(threads, WARP_SIZE));

    //> Run the stages of the bits of the warp's number, and bring each value back.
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

    kernels[chunk_bits]<<<job.batch, threads, sizeof(float) << job.n>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

FWT_STEP(.title = "Shuffles inside a warp", .run = launch, .limit = float4_and_48_kib)
