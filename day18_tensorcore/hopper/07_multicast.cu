/**
 * @file
 * Let a cluster of two blocks fetch each tile of B once.
 *
 * The two blocks work one above the other, and so need the same tiles of B. Each asks for half of a
 * tile, and TMA delivers that half to both. A block then reads 32 KiB from L2 in a turn, and
 * not 48. The price is that a stage is empty only when the consumers of both blocks have read it.
 */
#include "cluster.cuh"
#include "kernels/wgmma.cuh"
#include "tiles.cuh"
#include "warpgroup.cuh"

/** A block works on TILE_ROWS x TILE_COLUMNS outputs at a time. */
enum { TILE_ROWS = 128, TILE_COLUMNS = 256, STAGES = 4 };

/** A consumer has the outputs of one wgmma, which spans the block's width. A thread has SUMS. */
enum { CONSUMERS = TILE_ROWS / WGMMA_ROWS, ACROSS = TILE_COLUMNS / FRAGMENT_COLUMNS };
enum { SUMS = ACROSS * LANE_SUMS };

/** The consumers are the first warpgroups, and the producer is one thread of the last. */
enum { CONSUMER_WARPS = CONSUMERS * WARPGROUP_WARPS, PRODUCER_THREAD = CONSUMER_WARPS * WARP_SIZE };
enum { THREADS = PRODUCER_THREAD + WARPGROUP_THREADS };

/** Each thread starts with 168 registers, and 40 + 2 * 232 is 3 * 168. */
enum { PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232 };

/** A cluster's blocks share a patch, one above the other. Each fetches a share of B's tile. */
enum { CLUSTER = 2, PATCH_ROWS = CLUSTER * TILE_ROWS, SHARE_COLUMNS = TILE_COLUMNS / CLUSTER };
enum { ALL_RANKS = (1 << CLUSTER) - 1 };

/** A band of C is so many patches high. */
enum { BAND = 8 };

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

/** A block's part of a patch starts at C[top][left]. */
struct corner {
    unsigned top, left;
};

static __device__ unsigned block_rank(void)
{
    return blockIdx.x % CLUSTER;
}

static __device__ unsigned first_patch(void)
{
    return blockIdx.x / CLUSTER;
}

static __device__ unsigned cluster_count(void)
{
    return gridDim.x / CLUSTER;
}

static __host__ __device__ unsigned patch_count(const hopper_job &job)
{
    return parts_of(job.m, PATCH_ROWS) * parts_of(job.n, TILE_COLUMNS);
}

/**
 * The patches are numbered down each column of a band, and then across the band. Every second band
 * runs from right to left, so that it starts with the columns of B that were used last.
 */
static __device__ corner corner_of(unsigned patch, const hopper_job &job)
{
    const unsigned down = parts_of(job.m, PATCH_ROWS), across = parts_of(job.n, TILE_COLUMNS);
    corner at = {};

    //> [06] Find the patch's band, and its place in that band.
    const unsigned band = patch / (BAND * across), place = patch % (BAND * across);
    const unsigned height = min(down - band * BAND, (unsigned)BAND); // The last band may be short.
    const unsigned column = band % 2 == 0 ? place / height : across - 1 - place / height;
    at.top = (band * BAND + place % height) * PATCH_ROWS + block_rank() * TILE_ROWS;
    at.left = column * TILE_COLUMNS;
    return at;
}

/** The whole cluster calls this, before anything else touches the ring. */
static __device__ void set_up(ring *r)
{
    //> Make the mbarriers ready, for TMA and for the threads of both blocks.
    if (threadIdx.x == 0) {
        for (int s = 0; s < STAGES; s++) {
            mbarrier_init(&r->full[s], 1); // The one arrival is the producer's.
            mbarrier_init(&r->empty[s], CLUSTER * CONSUMER_WARPS);
        }
        fence_proxy_async();
    }
    cluster_sync();
}

/** Fetches the tiles for all of this block's patches. One thread calls this. */
static __device__ void produce(ring *r, const hopper_job &job, const tensor_maps *maps)
{
    const unsigned tiles = parts_of(job.k, DEPTH);       // Of each input, for one patch.
    const unsigned share = block_rank() * SHARE_COLUMNS; // Where it starts in B's tile.
    unsigned turn = 0;                                   // Turns count on from patch to patch.

    //> For each of this block's patches, fill the stages, as the other block does.
    for (unsigned patch = first_patch(); patch < patch_count(job); patch += cluster_count()) {
        const corner at = corner_of(patch, job);
        // Every second wave starts with the last terms, which the wave before has left in L2.
        const bool is_backwards = (patch / cluster_count()) % 2 == 1;

        for (unsigned tile = 0; tile < tiles; tile++, turn++) {
            const unsigned s = turn % STAGES, lap = turn / STAGES;
            const unsigned term = (is_backwards ? tiles - 1 - tile : tile) * DEPTH;

            if (lap > 0)
                cluster_wait(&r->empty[s], lap - 1);
            mbarrier_arrive_and_expect(&r->full[s], sizeof(stage));
            tma_load(r->stages[s].a, &maps->a, at.top, term, &r->full[s]);
            tma_multicast(r->stages[s].b[share], &maps->b, at.left + share, term, &r->full[s],
                          ALL_RANKS);
        }
    }

    //> Keep this block alive for as long as the other block may arrive at its mbarriers.
    for (unsigned last = turn - min(turn, (unsigned)STAGES); last < turn; last++)
        cluster_wait(&r->empty[last % STAGES], last / STAGES);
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

/**
 * The first of this consumer's rows. The shuffle changes no value, but shows the compiler that all
 * lanes have the same one. It then works out the descriptors once for the warp, not in every lane.
 */
static __device__ unsigned consumer_row(void)
{
    return __shfl_sync(~0U, threadIdx.x / WARPGROUP_THREADS, 0) * WGMMA_ROWS;
}

/** Starts all products of a stage for the 64 rows from `row` on, as one batch. */
static __device__ void start_products(float (&sum)[SUMS], const stage *from, unsigned row)
{
    //> [03 05] Start this consumer's wgmma for each slice, and what must come before and after.
    const uint64_t a = descriptor(from->a[row]), b = descriptor(from->b[0]);
    wgmma_fence();
#pragma unroll
    for (int piece = 0; piece < PIECES; piece += SLICE_PIECES)
        wgmma(sum, a + piece, b + piece); // A descriptor counts its address in pieces.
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

/** Tells both producers that this warp's products have read the stage of that turn. */
static __device__ void release(ring *r, unsigned turn)
{
    const unsigned lane = threadIdx.x % WARP_SIZE;

    //> Make this warp's one arrival in each block.
    if (lane < CLUSTER)
        cluster_arrive(&r->empty[turn % STAGES], lane);
}

/** Works out this warpgroup's rows of all of this block's patches. */
static __device__ void consume(ring *r, const hopper_job &job)
{
    const unsigned row = consumer_row();
    const unsigned tiles = parts_of(job.k, DEPTH);
    unsigned turn = 0; // Turns count on from patch to patch, as in the producer.

    //> [04 06] For each of this block's patches, start from zero, add all products, and store.
    for (unsigned patch = first_patch(); patch < patch_count(job); patch += cluster_count()) {
        const corner at = corner_of(patch, job);
        float sum[SUMS] = {};

        pin_registers(sum); // The zeros are in place before the first wgmma_fence().
        for (unsigned tile = 0; tile < tiles; tile++, turn++) {
            cluster_wait(&r->full[turn % STAGES], turn / STAGES);
            start_products(sum, &r->stages[turn % STAGES], row);
            wgmma_wait<1>(); // The products of the turn before have finished.
            if (tile > 0)
                release(r, turn - 1);
        }
        wgmma_wait<0>();
        release(r, turn - 1); // The next patch needs this stage too.
        pin_registers(sum);   // No sum is read before the last wgmma_wait().
        store_sums(sum, job, at.top + row, at.left);
    }
}

static __global__ void __launch_bounds__(THREADS, 1) IN_CLUSTERS_OF(CLUSTER)
    multiply(hopper_job job, const __grid_constant__ tensor_maps maps)
{
    extern __shared__ ring shared[];
    ring *r = shared;

    set_up(r);

    //> [05] Give each warpgroup its role, and the registers for that role.
    if (threadIdx.x < PRODUCER_THREAD) {
        raise_registers_to<CONSUMER_REGISTERS>();
        consume(r, job);
    } else {
        lower_registers_to<PRODUCER_REGISTERS>();
        if (threadIdx.x == PRODUCER_THREAD)
            produce(r, job, &maps);
    }
}

static tensor_maps make_maps(hopper_job job)
{
    tensor_maps maps = {};

    //> Describe A and B to TMA, so that a box is what one block asks for.
    maps.a = make_tensor_map(matrix_a(job), TILE_ROWS, DEPTH);
    maps.b = make_tensor_map(matrix_b(job), SHARE_COLUMNS, DEPTH);
    return maps;
}

static unsigned block_count(hopper_job job)
{
    int device, sm_count;
    unsigned blocks = CLUSTER;

    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, device));

    //> [06] Choose no more blocks than the card runs at once, and none that would have no patch.
    const unsigned waves = parts_of(patch_count(job), sm_count / CLUSTER);
    blocks = CLUSTER * parts_of(patch_count(job), waves); // More blocks would need as many waves.
    return blocks;
}

static void launch(hopper_job job)
{
    const tensor_maps maps = make_maps(job);

    allow_shared_bytes(multiply, sizeof(ring));
    multiply<<<block_count(job), THREADS, sizeof(ring)>>>(job, maps);
    CUDA_CHECK(cudaGetLastError());
}

HOPPER_STEP(.title = "Clusters and multicast", .run = launch, .needs = HOPPER_WGMMA)
