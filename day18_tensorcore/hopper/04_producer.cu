/**
 * @file
 * Give the fetching to a warp of its own, and let it run ahead round a ring of stages.
 *
 * The producer waits only for a stage to be empty, and the consumer only for one to be full. So the
 * loop has no barrier for the whole block, and the consumer starts a turn's products before those
 * of the turn before have finished.
 */
#include "kernels/wgmma.cuh"
#include "tiles.cuh"
#include "warpgroup.cuh"

/** A block has TILE_ROWS x TILE_COLUMNS outputs. */
enum { TILE_ROWS = 128, TILE_COLUMNS = 128, STAGES = 3 };

/** One wgmma spans the block's width, and DOWN of them its height. A thread has SUMS of each. */
enum { DOWN = TILE_ROWS / WGMMA_ROWS, ACROSS = TILE_COLUMNS / FRAGMENT_COLUMNS };
enum { SUMS = ACROSS * LANE_SUMS };

/** The consumer is the first warpgroup, and the producer is one thread of the warp after it. */
enum { CONSUMER_WARPS = WARPGROUP_WARPS, PRODUCER_THREAD = CONSUMER_WARPS * WARP_SIZE };
enum { THREADS = PRODUCER_THREAD + WARP_SIZE };

/** The tiles of one turn. A `uint4` is one piece. */
struct stage {
    uint4 a[TILE_ROWS][PIECES], b[TILE_COLUMNS][PIECES];
};

/** In each lap of the ring, a stage's `full` completes one phase, and then its `empty` does. */
struct __align__(SWIZZLE_BYTES) ring
{
    stage stages[STAGES];
    mbarrier full[STAGES], empty[STAGES];
};

struct tensor_maps {
    CUtensorMap a, b;
};

/** The whole block calls this, before anything else touches the ring. */
static __device__ void set_up(ring *r)
{
    //> Make the mbarriers ready, for TMA and for all threads.
    if (threadIdx.x == 0) {
        for (int s = 0; s < STAGES; s++) {
            mbarrier_init(&r->full[s], 1); // The one arrival is the producer's.
            mbarrier_init(&r->empty[s], CONSUMER_WARPS);
        }
        fence_proxy_async();
    }
    __syncthreads();
}

/** Fetches the tiles for the outputs that start at C[top][left]. One thread calls this. */
static __device__ void produce(ring *r, unsigned turns, const tensor_maps *maps, unsigned top,
                               unsigned left)
{
    //> Fill a stage for each turn, as soon as that stage is free.
    for (unsigned turn = 0; turn < turns; turn++) {
        const unsigned s = turn % STAGES, lap = turn / STAGES;

        if (lap > 0)
            mbarrier_wait(&r->empty[s], lap - 1);
        mbarrier_arrive_and_expect(&r->full[s], sizeof(stage));
        tma_load(r->stages[s].a, &maps->a, top, turn * DEPTH, &r->full[s]);
        tma_load(r->stages[s].b, &maps->b, left, turn * DEPTH, &r->full[s]);
    }
}

/**
 * Describes to wgmma the slice of a tile that starts at `first`, in a row whose number is a
 * multiple of 8. PTX manual: "Matrix Descriptor Format".
 */
static __device__ uint64_t descriptor(const uint4 *first)
{
    enum { UNIT_BYTES = 16, ADDRESS_BITS = 14, STRIDE_BIT = 32, MODE_BIT = 62, MODE_128_BYTES = 1 };
    uint64_t fields = 0;

    //> [03] Put in the address, the stride from 8 rows to the next 8, and the mode of the swizzle.
    fields |= (shared_address(first) / UNIT_BYTES) % (1 << ADDRESS_BITS);
    fields |= (uint64_t)(SWIZZLE_BYTES / UNIT_BYTES) << STRIDE_BIT;
    fields |= (uint64_t)MODE_128_BYTES << MODE_BIT;
    return fields;
}

/** Starts all products of a stage, as one batch. */
static __device__ void start_products(float (&sum)[DOWN][SUMS], const stage *from)
{
    //> [03] Start a wgmma for each slice and each 64 rows, with what must come before and after.
    wgmma_fence();
#pragma unroll
    for (int piece = 0; piece < PIECES; piece += SLICE_PIECES)
        for (int i = 0; i < DOWN; i++)
            wgmma(sum[i], descriptor(&from->a[i * WGMMA_ROWS][piece]),
                  descriptor(&from->b[0][piece]));
    wgmma_commit();
}

/** Stores the finished sums of one wgmma, which start at C[top][left]. */
static __device__ void store_sums(float (&sum)[SUMS], const hopper_job &job, unsigned top,
                                  unsigned left)
{
    const unsigned warp = (threadIdx.x / WARP_SIZE) % WARPGROUP_WARPS;

    //> [03] Store each of this warp's fragments.
#pragma unroll
    for (int j = 0; j < ACROSS; j++)
        store_fragment(job, top + warp * FRAGMENT_ROWS, left + j * FRAGMENT_COLUMNS,
                       &sum[j * LANE_SUMS]);
}

/** Tells the producer that this warp's products have read the stage of that turn. */
static __device__ void release(ring *r, unsigned turn)
{
    //> Make this warp's one arrival.
    if (threadIdx.x % WARP_SIZE == 0)
        mbarrier_arrive(&r->empty[turn % STAGES]);
}

/** Works out the outputs that start at C[top][left]. A whole warpgroup calls this. */
static __device__ void consume(ring *r, unsigned turns, const hopper_job &job, unsigned top,
                               unsigned left)
{
    float sum[DOWN][SUMS] = {};

    for (int i = 0; i < DOWN; i++)
        pin_registers(sum[i]); // The zeros are in place before the first wgmma_fence().

    //> Start each turn's products while the previous turn's run, and release stages.
    for (unsigned turn = 0; turn < turns; turn++) {
        mbarrier_wait(&r->full[turn % STAGES], turn / STAGES);
        start_products(sum, &r->stages[turn % STAGES]);
        wgmma_wait<1>(); // The products of the turn before have finished.
        if (turn > 0)
            release(r, turn - 1);
    }
    wgmma_wait<0>();

#pragma unroll
    for (int i = 0; i < DOWN; i++) {
        pin_registers(sum[i]); // No sum is read before the last wgmma_wait().
        store_sums(sum[i], job, top + i * WGMMA_ROWS, left);
    }
}

static __global__ void __launch_bounds__(THREADS)
    multiply(hopper_job job, const __grid_constant__ tensor_maps maps)
{
    extern __shared__ ring shared[];
    ring *r = shared;
    const unsigned top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLUMNS;
    const unsigned turns = parts_of(job.k, DEPTH);

    set_up(r);
    if (threadIdx.x < PRODUCER_THREAD)
        consume(r, turns, job, top, left);
    else if (threadIdx.x == PRODUCER_THREAD)
        produce(r, turns, &maps, top, left);
}

static tensor_maps make_maps(hopper_job job)
{
    tensor_maps maps = {};

    //> [02] Describe A and B to TMA, so that a box is one tile.
    maps.a = make_tensor_map(matrix_a(job), TILE_ROWS, DEPTH);
    maps.b = make_tensor_map(matrix_b(job), TILE_COLUMNS, DEPTH);
    return maps;
}

static void launch(hopper_job job)
{
    const tensor_maps maps = make_maps(job);
    const dim3 grid(parts_of(job.n, TILE_COLUMNS), parts_of(job.m, TILE_ROWS));

    allow_shared_bytes(multiply, sizeof(ring));
    multiply<<<grid, THREADS, sizeof(ring)>>>(job, maps);
    CUDA_CHECK(cudaGetLastError());
}

HOPPER_STEP(.title = "A producer and a ring", .run = launch, .needs = HOPPER_WGMMA)
