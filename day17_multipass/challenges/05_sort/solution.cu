/**
 * @file
 * A radix sort of four passes, each of which is one trip.
 *
 * A pass orders the pairs by one byte of the key, the digit, and keeps the order of ties. A block
 * sorts its tile in shared memory, so that pairs with one digit leave as a run of neighbours. To
 * learn where each run goes, it looks back at the earlier tiles' counts of that digit.
 */
#include "problem.h"

enum { KEY_BITS = 32, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, PASSES = KEY_BITS / DIGIT_BITS };

/** Wherever a block has something to do for each digit, thread t does it for digit t. */
enum { THREADS = DIGITS, WARP_SIZE = 32, WARPS = THREADS / WARP_SIZE };

/**
 * A row is 32 neighbouring pairs, one for each lane. Each warp has ROWS neighbouring rows. With 27,
 * the tile and the counters just fit in the 64 KiB of shared memory that every card allows.
 */
enum { ROWS = 27, TILE = WARPS * ROWS * WARP_SIZE };

/** A block counts a segment of the keys. A look-back reads a window of earlier tiles at once. */
enum { SEGMENT = 64 * THREADS, WINDOW = 4 };

/** A status is one of these flags, and a count in the 29 bits below them. */
enum {
    NOT_READY = 0,        // What the memset leaves.
    OWN_TOTAL = 1 << 29,  // The count is that of this tile alone.
    FULL_TOTAL = 1 << 30, // The count is that of this tile and all tiles before it.
    COUNT_MASK = OWN_TOTAL - 1,
};

static const unsigned ALL_LANES = 0xffffffff;

/** Fills up the last tile. It has the highest digit and comes last, so it stays last. */
static const unsigned PADDING_KEY = 0xffffffff;

/** The arguments of one pass. */
struct pass {
    const uint2 *from;      /**< The pairs, unless this is the first pass. */
    uint2 *to;              /**< Gets the pairs, unless this is the last pass. */
    const unsigned *totals; /**< For each digit, its count in the whole array. */
    unsigned *statuses;     /**< One for each tile and digit. */
    unsigned *next_ticket;
    int shift; /**< The digit's lowest bit. */
};

static __device__ unsigned digit_of(unsigned key, int shift)
{
    return (key >> shift) % DIGITS;
}

/** All threads of the block call this. Each gets the sum of `own` over all lower threads. */
static __device__ unsigned sum_of_lower_threads(unsigned own)
{
    __shared__ unsigned warp_totals[WARPS];
    const unsigned warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    unsigned sum = own;

    for (unsigned stride = 1; stride < WARP_SIZE; stride *= 2) {
        const unsigned lower = __shfl_up_sync(ALL_LANES, sum, stride);

        sum += lane >= stride ? lower : 0;
    }
    __syncthreads(); // An earlier call has finished reading the totals.
    if (lane == WARP_SIZE - 1)
        warp_totals[warp] = sum;
    __syncthreads(); // Each warp needs the totals of the warps before it.
    for (unsigned w = 0; w < WARPS; w++)
        sum += w < warp ? warp_totals[w] : 0;
    return sum - own;
}

/** Counts the digits of all four passes at once, since no pass changes which keys there are. */
static __global__ void __launch_bounds__(THREADS)
    count_digits(const unsigned *keys, int count, unsigned *totals)
{
    __shared__ unsigned counts[PASSES][DIGITS];
    const unsigned t = threadIdx.x;
    const int first = blockIdx.x * SEGMENT, end = min(first + SEGMENT, count);

    for (int number = 0; number < PASSES; number++)
        counts[number][t] = 0;
    __syncthreads(); // All counters are cleared before any grows.
#pragma unroll 8     // So that several loads are under way at once.
    for (int i = first + t; i < end; i += THREADS) {
        const unsigned key = keys[i];

        for (int number = 0; number < PASSES; number++)
            atomicAdd(&counts[number][digit_of(key, number * DIGIT_BITS)], 1);
    }
    __syncthreads(); // The whole segment has been counted.
    for (int number = 0; number < PASSES; number++)
        atomicAdd(&totals[number * DIGITS + t], counts[number][t]);
}

/** Returns a digit's count in all earlier tiles. `statuses` points to its status in tile 0. */
static __device__ unsigned look_back(volatile unsigned *statuses, int tile)
{
    unsigned before = 0;

    for (int nearest = tile - 1;; nearest -= WINDOW) {
        unsigned seen[WINDOW];

#pragma unroll
        for (int k = 0; k < WINDOW; k++)
            seen[k] = nearest >= k ? statuses[(nearest - k) * DIGITS] : FULL_TOTAL;
#pragma unroll
        for (int k = 0; k < WINDOW; k++) {
            while (seen[k] == NOT_READY)
                seen[k] = statuses[(nearest - k) * DIGITS];
            before += seen[k] & COUNT_MASK;
            if (seen[k] >= FULL_TOTAL)
                return before;
        }
    }
}

/** Returns a mask of the lanes whose digit equals this lane's. */
static __device__ unsigned lanes_with_same(unsigned digit)
{
    unsigned same = ALL_LANES;

#pragma unroll
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        const bool is_set = (digit & (1u << bit)) != 0;
        const unsigned lanes_set = __ballot_sync(ALL_LANES, is_set);

        same &= is_set ? lanes_set : ~lanes_set;
    }
    return same;
}

static __global__ void __launch_bounds__(THREADS, 2) scatter(problem_job job, pass p)
{
    extern __shared__ uint2 sorted[];
    __shared__ unsigned next_place[WARPS][DIGITS], tile_to_output[DIGITS], ticket;
    const unsigned t = threadIdx.x, warp = t / WARP_SIZE, lane = t % WARP_SIZE;
    const unsigned digit_total = p.totals[t];

    if (t == 0)
        ticket = atomicAdd(p.next_ticket, 1);
    for (int w = 0; w < WARPS; w++)
        next_place[w][t] = 0;
    __syncthreads(); // All threads need the ticket, and the cleared counters.

    const int tile = ticket, first = tile * TILE + warp * ROWS * WARP_SIZE + lane;
    const int left = job.count - first;
    uint2 pairs[ROWS];

    if (p.shift == 0) { // The first pass reads the keys and the values from two arrays.
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            const int step = row * WARP_SIZE;

            pairs[row].x = step < left ? (job.keys + first)[step] : PADDING_KEY;
            pairs[row].y = step < left ? (job.values + first)[step] : 0;
        }
    } else {
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            const int step = row * WARP_SIZE;

            pairs[row] = step < left ? (p.from + first)[step] : make_uint2(PADDING_KEY, 0);
        }
    }

    // Count the digits of each warp.
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        atomicAdd(&next_place[warp][digit_of(pairs[row].x, p.shift)], 1);
    __syncthreads(); // Thread t needs every warp's count of digit t.

    // Publish the tile's count of digit t at once, so that later tiles need not wait for it.
    volatile unsigned *statuses = p.statuses + t;
    unsigned in_tile = 0;
    for (int w = 0; w < WARPS; w++)
        in_tile += next_place[w][t];
    statuses[tile * DIGITS] = OWN_TOTAL | in_tile;

    // Turn each warp's count into the place in the sorted tile of its first pair with digit t.
    const unsigned start_in_tile = sum_of_lower_threads(in_tile);
    const unsigned start_in_output = sum_of_lower_threads(digit_total);
    unsigned start = start_in_tile;
    for (int w = 0; w < WARPS; w++) {
        const unsigned in_warp = next_place[w][t];

        next_place[w][t] = start;
        start += in_warp;
    }
    __syncthreads(); // Each warp needs the places of all digits.

    // Sort the tile. Within a row, lanes with the same digit take places in the order of the lanes.
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const unsigned digit = digit_of(pairs[row].x, p.shift), same = lanes_with_same(digit);
        const unsigned place = next_place[warp][digit] + __popc(same & ((1u << lane) - 1));

        sorted[place] = pairs[row];
        __syncwarp();            // All lanes have read the counter before one of them moves it on.
        if ((same >> lane) == 1) // This is the highest lane with the digit.
            next_place[warp][digit] = place + 1;
        __syncwarp(); // The next row reads the counter.
    }

    // The earlier tiles have had time to publish their counts while this one was being sorted.
    const unsigned in_earlier_tiles = look_back(statuses, tile);
    statuses[tile * DIGITS] = FULL_TOTAL | (in_earlier_tiles + in_tile);
    tile_to_output[t] = start_in_output + in_earlier_tiles - start_in_tile;
    __syncthreads(); // The whole tile is sorted.

    // Neighbours in the sorted tile that have the same digit are neighbours in the output.
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const unsigned place = row * THREADS + t;
        const uint2 pair = sorted[place];
        const unsigned to = place + tile_to_output[digit_of(pair.x, p.shift)];
        const bool is_real = to < (unsigned)job.count; // The padding's places lie past the end.

        if (is_real && p.shift < KEY_BITS - DIGIT_BITS) {
            p.to[to] = pair;
        } else if (is_real) { // The last pass writes the keys and the values to two arrays.
            job.sorted_keys[to] = pair.x;
            job.sorted_values[to] = pair.y;
        }
    }
}

static void solve(problem_job job)
{
    const size_t tiles = blocks_for(job.count, TILE), tile_bytes = TILE * sizeof(uint2);
    uint2 *buffers[2] = {(uint2 *)job.workspace, (uint2 *)job.workspace + tiles * TILE};
    unsigned *totals = (unsigned *)(buffers[1] + tiles * TILE);
    unsigned *statuses = totals + PASSES * DIGITS, *tickets = statuses + PASSES * tiles * DIGITS;

    CUDA_CHECK(
        cudaFuncSetAttribute(scatter, cudaFuncAttributeMaxDynamicSharedMemorySize, tile_bytes));
    CUDA_CHECK(cudaMemsetAsync(totals, 0, (tickets + PASSES - totals) * sizeof *totals));
    count_digits<<<blocks_for(job.count, SEGMENT), THREADS>>>(job.keys, job.count, totals);
    for (int number = 0; number < PASSES; number++) {
        const pass p = {.from = buffers[(number + 1) % 2],
                        .to = buffers[number % 2],
                        .totals = totals + number * DIGITS,
                        .statuses = statuses + number * tiles * DIGITS,
                        .next_ticket = tickets + number,
                        .shift = number * DIGIT_BITS};

        scatter<<<tiles, THREADS, tile_bytes>>>(job, p);
    }
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Sort", .run = solve)
