/**
 * @file
 * Run five stages in each launch, in registers, and transform a and b as one vector.
 *
 * - H a and H b fit in 32 bits each. So the one vector a + 2^32 b, which fits in the output, holds
 *   both through all stages, and nothing has to be allocated.
 * - The stages are dealt out to the launches like cards. No launch then has more than one of the
 *   lowest stages, which are those that coalesce badly.
 * - The last launch of the first transform also multiplies, and starts the second transform.
 */
#include "problem.h"

enum { THREADS = 128, STAGES = 5, ELEMENTS = 1 << STAGES }; // A thread holds ELEMENTS elements.

/** What one launch does. */
typedef struct {
    int first, gap;  /**< It runs the stages `first`, `first + gap`, `first + 2 * gap` and so on. */
    bool packs;      /**< It is the first launch, and reads a and b in place of c. */
    bool multiplies; /**< It is the middle launch, and runs its stages for both transforms. */
    bool divides;    /**< It is the last launch. */
} trip_plan;

static __device__ int64_t pack(int32_t a, int32_t b)
{
    return a + b * ((int64_t)1 << 32);
}

static __device__ int64_t product_of_halves(int64_t packed)
{
    const int32_t a = (int32_t)packed;
    const int32_t b = (int32_t)((packed - a) >> 32);

    return (int64_t)a * b;
}

/** Lists the indices of this thread's elements, which differ only in the bits of its stages. */
static __device__ void find_indices(unsigned *index, trip_plan plan)
{
    unsigned lowest = blockIdx.x * blockDim.x + threadIdx.x;

#pragma unroll
    for (int s = 0; s < STAGES; s++) { // Slip in a 0 at each of those bits, from the lowest up.
        const unsigned distance = 1U << (plan.first + s * plan.gap);
        const unsigned low_bits = lowest & (distance - 1), high_bits = lowest - low_bits;

        lowest = 2 * high_bits + low_bits;
    }
#pragma unroll
    for (int e = 0; e < ELEMENTS; e++) { // The bits of e take the places of those zeros.
        index[e] = lowest;
#pragma unroll
        for (int s = 0; s < STAGES; s++)
            if (e & (1 << s))
                index[e] += 1U << (plan.first + s * plan.gap);
    }
}

/** The whole FWT of a thread's elements. */
static __device__ void run_stages(int64_t *x)
{
#pragma unroll
    for (int distance = 1; distance < ELEMENTS; distance *= 2) {
#pragma unroll
        for (int e = 0; e < ELEMENTS; e++) {
            if ((e & distance) == 0) {
                const int64_t low = x[e], high = x[e + distance];

                x[e] = low + high;
                x[e + distance] = low - high;
            }
        }
    }
}

static __global__ void make_trip(problem_job job, trip_plan plan)
{
    const unsigned length = 1U << job.n;
    unsigned index[ELEMENTS];
    int64_t x[ELEMENTS];

    // An element beyond the end counts as 0. A stage that the vector lacks then changes nothing.
    find_indices(index, plan);
    if (plan.packs) {
#pragma unroll
        for (int e = 0; e < ELEMENTS; e++)
            x[e] = index[e] < length ? pack(job.a[index[e]], job.b[index[e]]) : 0;
    } else {
#pragma unroll
        for (int e = 0; e < ELEMENTS; e++)
            x[e] = index[e] < length ? job.c[index[e]] : 0;
    }

    run_stages(x);
    if (plan.multiplies) {
#pragma unroll
        for (int e = 0; e < ELEMENTS; e++)
            x[e] = index[e] < length ? product_of_halves(x[e]) : 0;
        run_stages(x);
    }

    const int shift = plan.divides ? job.n : 0; // The division by 2^n leaves no remainder.
#pragma unroll
    for (int e = 0; e < ELEMENTS; e++)
        if (index[e] < length)
            job.c[index[e]] = x[e] >> shift;
}

static void solve(problem_job job)
{
    const int groups = blocks_for(job.n, STAGES), last = groups - 1;

    // Group g has the stages g, g + groups, and so on. With three groups, we run 0, 1, 2, 1, 0.
    for (int place = -last; place <= last; place++) {
        const int group = last - abs(place);
        const trip_plan plan = {group, groups, place == -last, place == 0, place == last};
        const int stages_below_n = blocks_for(job.n - plan.first, plan.gap);
        const unsigned threads = 1U << (job.n - stages_below_n);

        make_trip<<<blocks_for(threads, THREADS), THREADS>>>(job, plan);
        CUDA_CHECK(cudaGetLastError());
    }
}

PROBLEM_STEP(.title = "Xor convolution", .run = solve)
