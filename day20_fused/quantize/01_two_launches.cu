/**
 * @file
 * Transform in one launch, and quantise in another.
 *
 * Each kernel moves its data as quickly as a copy does. But the transformed vector goes out to the
 * workspace and comes back, so a vector costs 3 * 512 + 132 bytes, where a copy has 2 * 512.
 */
#include "kernels/butterflies.cuh"
#include "quantize.h"

enum { THREADS = 256, LANES = 8 };          // So many lanes share a vector.
enum { SLOTS = VECTOR_LENGTH / 4 / LANES }; // Each holds so many float4 of it.

static const unsigned ALL_LANES = 0xffffffff;

/** Where a thread works. One beyond the batch holds zeros, and still joins in the shuffles. */
typedef struct {
    size_t vector;
    unsigned lane; /**< Among the LANES that share the vector. */
    size_t first;  /**< In fours of elements. Slot s is at first + s * LANES. */
    bool is_inside;
} place;

static __device__ place place_in(size_t batch)
{
    const size_t vector = ((size_t)blockIdx.x * THREADS + threadIdx.x) / LANES;
    const unsigned lane = threadIdx.x % LANES;

    return {vector, lane, vector * SLOTS * LANES + lane, vector < batch};
}

static __device__ void load(float4 *v, const float *from, place at)
{
    for (int s = 0; s < SLOTS; s++)
        v[s] = at.is_inside ? ((const float4 *)from)[at.first + s * LANES] : float4{};
}

/** Bits 0 and 1 of an index lie within a float4, 2 to 4 pick the lane, and 5 and 6 the slot. */
static __device__ void transform(float4 *v, place at)
{
    for (int s = 0; s < SLOTS; s++)
        v[s] = first_two_stages(v[s], ORTHONORMAL);
    for (unsigned distance = 1; distance < LANES; distance *= 2) {
        const float sign = at.lane & distance ? -1.0f : 1.0f;

        for (int s = 0; s < SLOTS; s++) {
            v[s].x = sign * v[s].x + __shfl_xor_sync(ALL_LANES, v[s].x, distance);
            v[s].y = sign * v[s].y + __shfl_xor_sync(ALL_LANES, v[s].y, distance);
            v[s].z = sign * v[s].z + __shfl_xor_sync(ALL_LANES, v[s].z, distance);
            v[s].w = sign * v[s].w + __shfl_xor_sync(ALL_LANES, v[s].w, distance);
        }
    }
    stages_in_registers<SLOTS>(v);
}

/** The largest magnitude in the whole vector. Each of its lanes gets the same answer. */
static __device__ float amax_of(const float4 *v)
{
    float amax = 0;

    //> [02] Find the largest magnitude in this lane's slots, and then among the vector's lanes.
    for (int s = 0; s < SLOTS; s++) {
        amax = fmaxf(amax, fmaxf(fabsf(v[s].x), fabsf(v[s].y)));
        amax = fmaxf(amax, fmaxf(fabsf(v[s].z), fabsf(v[s].w)));
    }
    for (unsigned distance = 1; distance < LANES; distance *= 2)
        amax = fmaxf(amax, __shfl_xor_sync(ALL_LANES, amax, distance));
    return amax;
}

static __device__ void quantize(const float4 *v, quantize_job job, place at)
{
    const float amax = amax_of(v);

    if (!at.is_inside)
        return;
    // One division serves all values. None can pass LARGEST_VALUE, so none needs clamping.
    const float inverse = amax > 0 ? LARGEST_VALUE / amax : 0;
    for (int s = 0; s < SLOTS; s++)
        ((char4 *)job.values)[at.first + s * LANES] =
            make_char4(__float2int_rn(v[s].x * inverse), __float2int_rn(v[s].y * inverse),
                       __float2int_rn(v[s].z * inverse), __float2int_rn(v[s].w * inverse));
    if (at.lane == 0)
        job.scales[at.vector] = amax / LARGEST_VALUE;
}

static __global__ void transform_to_workspace(quantize_job job)
{
    const place at = place_in(job.batch);
    float4 v[SLOTS];

    load(v, job.x, at);
    transform(v, at);
    for (int s = 0; s < SLOTS && at.is_inside; s++)
        ((float4 *)job.workspace)[at.first + s * LANES] = v[s];
}

static __global__ void quantize_from_workspace(quantize_job job)
{
    const place at = place_in(job.batch);
    float4 v[SLOTS];

    load(v, job.workspace, at);
    quantize(v, job, at);
}

static void launch(quantize_job job)
{
    const unsigned blocks = blocks_for(job.batch, THREADS / LANES);

    transform_to_workspace<<<blocks, THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
    quantize_from_workspace<<<blocks, THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

QUANTIZE_STEP(.title = "Two launches", .run = launch)
