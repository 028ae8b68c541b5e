/**
 * @file
 * The `limits` track: kernels that use one part of the card as hard as they can.
 *
 * A compiler deletes work whose result is not needed, and a wrong kernel may be a fast one. So each
 * has a result that is checked: y[i] is the sum of x[source(i, r % PERIOD)] over all rounds r.
 */
#ifndef LIMITS_H
#define LIMITS_H

#include "step/cuda_check.h"
#include "step/step.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A thread has one float4, so a block has 1024 elements. */
enum { THREADS = 256, BLOCK_ELEMENTS = 4 * THREADS, PERIOD = 32 };

typedef struct {
    const float4 *x;
    float4 *y;
    unsigned blocks; /**< A power of two. */
    unsigned rounds;
    unsigned period; /**< PERIOD, where the compiler cannot see that the rounds repeat. */
    int tunable;
} limit_job;

/** What a step says about itself. Keep the fields in order. */
typedef struct {
    const char *title;
    void (*run)(limit_job job);
    processor runs_on;
    step_need needs;
    step_tunable tunable;
    /** Which element is added to element i of `count` in that round. NULL for i itself. */
    size_t (*source)(size_t i, unsigned round, size_t count);
    size_t count;    /**< The default on a GPU. */
    unsigned rounds; /**< Likewise. 1, or a multiple of PERIOD. */
    /** What its rate counts, for each element in each round: bytes, say. 0 for rounds in a
     * microsecond. */
    double work;
    const char *unit; /**< 10^9 of those in a second. */
} limit_step;

extern const struct track limits_track;

/** Closes a step's file. Takes the fields of ::limit_step. */
#define LIMIT_STEP(...) REGISTER_STEP(limit_step, limits_track, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__

static inline __device__ void operator+=(float4 &sum, float4 more)
{
    sum = make_float4(sum.x + more.x, sum.y + more.y, sum.z + more.z, sum.w + more.w);
}

static inline __device__ size_t my_index(void)
{
    return (size_t)blockIdx.x * THREADS + threadIdx.x;
}

template <void (*Kernel)(limit_job)> static void launch(limit_job job)
{
    Kernel<<<job.blocks, THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

#endif

#endif
