#include "verify/on_device.h"

#include "step/cuda_check.h"
#include "step/step.h"
#include "verify/release.h"
#include "verify/scalars.cuh"

enum { THREADS = 256, MAX_BLOCKS = 1024 };

#define FOR_EACH(i, count)                                           \
    for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < (count); \
         i += (size_t)gridDim.x * THREADS)

static unsigned grid_for(size_t count)
{
    return (unsigned)min((count + THREADS - 1) / THREADS, (size_t)MAX_BLOCKS);
}

/** Every thread keeps a differences of its own, and the last kernel adds up those of a block. */
static differences *open_tallies(size_t count)
{
    const size_t bytes = grid_for(count) * THREADS * sizeof(differences);
    differences *tallies;

    CUDA_CHECK(cudaMalloc(&tallies, bytes));
    CUDA_CHECK(cudaMemset(tallies, 0, bytes));
    return tallies;
}

static __global__ void add_blocks(differences *tallies, unsigned blocks)
{
    differences sum = {};

    for (unsigned block = 0; block < blocks; block++)
        differences_merge(&sum, &tallies[block * THREADS + threadIdx.x]);
    tallies[threadIdx.x] = sum;
}

static differences close_tallies(differences *tallies, size_t count)
{
    differences rest[THREADS], sum = {};

    add_blocks<<<1, THREADS>>>(tallies, grid_for(count));
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(rest, tallies, sizeof rest, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(tallies));
    for (int i = 0; i < THREADS; i++)
        differences_merge(&sum, &rest[i]);
    return sum;
}

static __global__ void mark(void)
{
}

void device_mark(void)
{
    mark<<<1, 1>>>();
    CUDA_CHECK(cudaGetLastError());
}

static __global__ void fill(recipe r, void *scalars, size_t count)
{
    FOR_EACH (i, count)
        set(r.type, scalars, i, random_value(&r, i));
}

void device_fill(const recipe *r, void *scalars, size_t count)
{
    fill<<<grid_for(count), THREADS>>>(*r, scalars, count);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}

static __global__ void compare_with_recipe(recipe r, const void *scalars, size_t count,
                                           differences *tallies)
{
    differences mine = {};

    FOR_EACH (i, count) {
        char rounded[sizeof(double)] __align__(8);

        set(r.type, rounded, 0, random_value(&r, i));
        differences_add(&mine, i, get(r.type, scalars, i), get(r.type, rounded, 0));
    }
    tallies[blockIdx.x * THREADS + threadIdx.x] = mine;
}

differences device_compare_with_recipe(const recipe *r, const void *scalars, size_t count)
{
    differences *tallies = open_tallies(count);

    compare_with_recipe<<<grid_for(count), THREADS>>>(*r, scalars, count, tallies);
    return close_tallies(tallies, count);
}

/** Numbers are x + y, where y collects what rounding took from x (Knuth's two-sum). */
static __device__ double2 add(double2 a, double sign, double2 b)
{
    const double term = sign * b.x, sum = a.x + term, part = sum - a.x;

    return make_double2(sum, (a.x - (sum - part)) + (term - part) + (a.y + sign * b.y));
}

/** Piece i of a long vector's output is the transform of the sum of H[i][j] * piece j. */
static __global__ void fold(fwt_claim claim, double2 *piece, size_t count, size_t number,
                            size_t pieces, int piece_bits)
{
    FOR_EACH (i, count) {
        double2 sum = {};

        for (size_t j = 0; j < pieces; j++) {
            const size_t from = ((number & ~(pieces - 1)) + j) << piece_bits | i;

            sum = add(sum, __popcll(number & j) % 2 ? -1 : 1, {get(claim.type, claim.x, from), 0});
        }
        piece[i] = sum;
    }
}

/** The stages of BITS index bits, from `first` up. */
template <int BITS> static __global__ void stages(double2 *piece, size_t count, int first)
{
    FOR_EACH (group, count >> BITS) {
        double2 *base = piece + (group >> first << (first + BITS)) + group % ((size_t)1 << first);
        double2 v[1 << BITS];

        for (int i = 0; i < 1 << BITS; i++)
            v[i] = base[(size_t)i << first];
        for (int round = 0; round < BITS; round++) { // Pease's order: the same pairs every time.
            double2 next[1 << BITS];

            for (int i = 0; i < 1 << BITS; i++)
                next[i] = add(v[2 * i % (1 << BITS)], i >> (BITS - 1) ? -1 : 1,
                              v[2 * i % (1 << BITS) + 1]);
            for (int i = 0; i < 1 << BITS; i++)
                v[i] = next[i];
        }
        for (int i = 0; i < 1 << BITS; i++)
            base[(size_t)i << first] = v[i];
    }
}

static __global__ void compare_with_piece(fwt_claim claim, const double2 *piece, size_t count,
                                          size_t first, differences *tallies)
{
    differences mine = tallies[blockIdx.x * THREADS + threadIdx.x];

    FOR_EACH (i, count)
        differences_add(&mine, first + i, get(claim.type, claim.y, first + i),
                        fma(claim.scale, piece[i].x, claim.scale * piece[i].y));
    tallies[blockIdx.x * THREADS + threadIdx.x] = mine;
}

differences device_compare_with_fwt(fwt_claim claim, int piece_bits)
{
    // The lowest bit of a complex array's index picks the part, and has no stage.
    const int first_stage = facts_of(claim.type).scalars / 2, vector_bits = first_stage + claim.n;
    const int end_stage = min(vector_bits, piece_bits);
    const size_t size = min((size_t)1 << piece_bits, claim.count);
    differences *tallies = open_tallies(size);
    double2 *piece;

    CUDA_CHECK(cudaMalloc(&piece, size * REFERENCE_BYTES));
    for (size_t first = 0; first < claim.count; first += size) {
        const size_t count = min(size, claim.count - first);
        int stage = first_stage;

        fold<<<grid_for(count), THREADS>>>(claim, piece, count, first >> piece_bits,
                                           (size_t)1 << (vector_bits - end_stage), piece_bits);
        for (; stage + 3 <= end_stage; stage += 3)
            stages<3><<<grid_for(count / 8), THREADS>>>(piece, count, stage);
        for (; stage < end_stage; stage++)
            stages<1><<<grid_for(count / 2), THREADS>>>(piece, count, stage);
        compare_with_piece<<<grid_for(count), THREADS>>>(claim, piece, count, first, tallies);
    }

    const differences found = close_tallies(tallies, size);
    release_on_device(piece, size * REFERENCE_BYTES);
    return found;
}
