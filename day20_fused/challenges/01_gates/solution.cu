/**
 * @file
 * Use day 20's passes, rounds and exchanges, and halve the arithmetic of each gate.
 *
 * A tile has 13 bits, so 24 qubits take a row pass and one column pass. A gate is split into two
 * multiply-adds, a scaling and perhaps a swap. Only the multiply-adds are done gate by gate. The
 * scalings of a pass become one factor for each amplitude, and its swaps one xor of the index.
 */
#include "problem.h"

enum { WINDOW_BITS = 5, SLOTS = 1 << WINDOW_BITS };
enum {
    TILE_BITS = 13,
    TILE_BYTES = sizeof(float2) << TILE_BITS,
    THREADS = 1 << (TILE_BITS - WINDOW_BITS)
};

/** The windows of the three rounds. Loads and stores coalesce at the top and in the middle. */
enum { TOP = TILE_BITS - WINDOW_BITS, BOTTOM = 0, MIDDLE = 4 };

/** The most qubits of a column pass, which leave its strip one sector wide. */
enum { MOST_COLUMN_QUBITS = TILE_BITS - 2 };

/** Each 16 lanes hold the gates of all bits of the tile index, one in each lane. */
enum { GATE_LANES = 16 };

static const unsigned ALL_LANES = 0xffffffff;

extern __shared__ float2 tile[];

/** a + u * b, in complex numbers: four FMAs. */
static __device__ float2 plus_product(float2 a, float2 u, float2 b)
{
    return {fmaf(u.x, b.x, fmaf(-u.y, b.y, a.x)), fmaf(u.x, b.y, fmaf(u.y, b.x, a.y))};
}

static __device__ float2 times(float2 a, float2 b)
{
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

static __device__ float2 over(float2 a, float2 b)
{
    const float scale = __fdividef(1, b.x * b.x + b.y * b.y);

    return times(a, {scale * b.x, -scale * b.y});
}

static __device__ float2 from_lane(float2 own, int lane)
{
    return {__shfl_sync(ALL_LANES, own.x, lane), __shfl_sync(ALL_LANES, own.y, lane)};
}

/**
 * A gate as four moves on a pair (a, b):
 *
 * 1. a += p * b
 * 2. b += q * a
 * 3. Multiply both by `scale`, and b by `ratio` too.
 * 4. If `swaps` is set, a and b change places.
 */
struct split_gate {
    float2 p, q, scale, ratio;
    bool swaps;
};

/** Takes the two rows of the gate's matrix. */
static __device__ split_gate split(float4 first_row, float4 second_row)
{
    // We divide by the upper left entry, so the row that starts with the larger one goes on top.
    const bool swaps = first_row.x * first_row.x + first_row.y * first_row.y < 0.5f;
    const float4 upper = swaps ? second_row : first_row, lower = swaps ? first_row : second_row;
    const float2 upper_left = {upper.x, upper.y}, lower_left = {lower.x, lower.y};
    const float2 p = over({upper.z, upper.w}, upper_left);
    const float2 scale_of_b = plus_product({lower.z, lower.w}, {-p.x, -p.y}, lower_left);

    return {p, over(lower_left, scale_of_b), upper_left, over(scale_of_b, upper_left), swaps};
}

/** The tile index of a thread's slot, while the window starts at bit `window`. */
static __device__ unsigned index_of(unsigned thread, int window, int slot)
{
    const unsigned high_part = thread >> window, low_part = thread % (1u << window);

    return (high_part << (window + WINDOW_BITS)) + low_part + (slot << window);
}

/** Sixteen float2 cover the banks once. */
static __device__ unsigned swizzle(unsigned index)
{
    return index ^ ((index >> WINDOW_BITS) % 16);
}

/** This is &tile[swizzle(index_of(threadIdx.x, window, slot))], arranged as in windows.cuh. */
static __device__ float2 *place_of(int window, int slot)
{
    const unsigned of_thread = swizzle(index_of(threadIdx.x, window, 0));
    const unsigned of_slot = swizzle(slot << window);

    return &tile[(of_thread ^ (of_slot % 16)) + (of_slot / 16) * 16];
}

/** The first half of an exchange. A thread writes only where it has read, if it has read at all. */
static __device__ void give(const float2 *v, int window)
{
    for (int slot = 0; slot < SLOTS; slot++)
        *place_of(window, slot) = v[slot];
    __syncthreads(); // Each thread takes what others have written.
}

static __device__ void take(float2 *v, int window)
{
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = *place_of(window, slot);
}

/** Makes moves 1 and 2 for each bit of `stages` that is in the window. Returns the other bits. */
static __device__ unsigned round_at(float2 *v, int window, unsigned stages, const split_gate &own)
{
#pragma unroll
    for (int bit = 0; bit < WINDOW_BITS; bit++) {
        const float2 p = from_lane(own.p, window + bit), q = from_lane(own.q, window + bit);
        const int distance = 1 << bit;

        if (stages & (distance << window)) {
#pragma unroll
            for (int pair = 0; pair < SLOTS / 2; pair++) {
                const int a = 2 * pair - pair % distance, b = a + distance;

                v[a] = plus_product(v[a], p, v[b]);
                v[b] = plus_product(v[b], q, v[a]);
            }
        }
    }
    return stages & ~((SLOTS - 1) << window);
}

/** Makes move 3 of all gates at once. The window is in the middle. */
static __device__ void scale_all(float2 *v, const split_gate &own)
{
    const unsigned thread_part = index_of(threadIdx.x, MIDDLE, 0);
    float2 of_thread = own.scale, ratios[TILE_BITS];

    for (int stride = GATE_LANES / 2; stride > 0; stride /= 2) // The product of all gates' scales.
        of_thread = times(of_thread, from_lane(of_thread, threadIdx.x ^ stride));
#pragma unroll
    for (int bit = 0; bit < TILE_BITS; bit++) {
        ratios[bit] = from_lane(own.ratio, bit);
        if (thread_part & (1 << bit))
            of_thread = times(of_thread, ratios[bit]);
    }
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
        float2 factor = of_thread;

#pragma unroll // The compiler then computes only once the products that slots have in common.
        for (int bit = WINDOW_BITS - 1; bit >= 0; bit--)
            if (slot & (1 << bit))
                factor = times(factor, ratios[MIDDLE + bit]);
        v[slot] = times(v[slot], factor);
    }
}

/** How far tile index i lies from the strip's corner. A row of the matrix is 2^pitch_bits long. */
static __device__ unsigned from_corner(unsigned i, int width_bits, int pitch_bits)
{
    return ((i >> width_bits) << pitch_bits) + i % (1u << width_bits);
}

/**
 * Applies the gates of `count` qubits, from `first_qubit` on. The row pass is a strip too, with a
 * width and a pitch of 1. Only its tile can reach past the end of a small state.
 */
template <bool IS_ROW_PASS>
static __global__ void __launch_bounds__(THREADS, 2)
    pass(problem_job job, int first_qubit, int count)
{
    const int width_bits = IS_ROW_PASS ? 0 : TILE_BITS - count;
    const int pitch_bits = IS_ROW_PASS ? 0 : first_qubit;
    const unsigned columns_before = blockIdx.x << width_bits,
                   left = columns_before % (1u << pitch_bits);
    const unsigned amplitudes = 1u << job.qubits;
    float2 *corner = job.state + ((columns_before - left) << (TILE_BITS - width_bits)) + left;
    unsigned stages = ((1u << count) - 1) << width_bits;
    float2 v[SLOTS];

    // A lane whose bit has no gate takes the identity.
    const int own_bit = threadIdx.x % GATE_LANES, own_qubit = first_qubit + own_bit - width_bits;
    float4 first_row = {1, 0, 0, 0}, second_row = {0, 0, 1, 0};
    if (stages & (1 << own_bit)) {
        first_row = ((const float4 *)job.gates)[2 * own_qubit];
        second_row = ((const float4 *)job.gates)[2 * own_qubit + 1];
    }

    for (int slot = 0; slot < SLOTS; slot++) {
        const unsigned i = from_corner(threadIdx.x, width_bits, pitch_bits) +
                           from_corner(slot << TOP, width_bits, pitch_bits);

        v[slot] = !IS_ROW_PASS || i < amplitudes ? corner[i] : float2{};
    }

    const split_gate own = split(first_row, second_row);
    stages = round_at(v, TOP, stages, own);
    give(v, TOP);
    if (width_bits < MIDDLE) { // A wide strip has no gates below the middle window.
        take(v, BOTTOM);
        stages = round_at(v, BOTTOM, stages, own);
        give(v, BOTTOM);
    }
    take(v, MIDDLE);
    round_at(v, MIDDLE, stages, own);
    scale_all(v, own);

    // Move 4 of all gates at once: flip each bit of the index whose gate swaps.
    const unsigned flips = __ballot_sync(ALL_LANES, own.swaps) % (1 << TILE_BITS);
    const unsigned thread_part = index_of(threadIdx.x, MIDDLE, 0) ^ flips;
    for (int slot = 0; slot < SLOTS; slot++) {
        const unsigned i = from_corner(thread_part, width_bits, pitch_bits) ^
                           from_corner(slot << MIDDLE, width_bits, pitch_bits);

        if (!IS_ROW_PASS || i < amplitudes)
            corner[i] = v[slot];
    }
}

template <bool IS_ROW_PASS> static void launch(problem_job job, int first_qubit, int count)
{
    const unsigned tiles = blocks_for(1u << job.qubits, 1 << TILE_BITS);

    CUDA_CHECK(cudaFuncSetAttribute(pass<IS_ROW_PASS>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    TILE_BYTES));
    pass<IS_ROW_PASS><<<tiles, THREADS, TILE_BYTES>>>(job, first_qubit, count);
    CUDA_CHECK(cudaGetLastError());
}

static void solve(problem_job job)
{
    int done = min(job.qubits, TILE_BITS);

    launch<true>(job, 0, done);
    for (int passes = blocks_for(job.qubits - done, MOST_COLUMN_QUBITS); passes > 0; passes--) {
        const int count = (job.qubits - done) / passes; // Even shares keep the strips wide.

        launch<false>(job, done, count);
        done += count;
    }
}

PROBLEM_STEP(.title = "Gates", .run = solve)
