/**
 * @file
 * Let TMA fetch the tiles.
 *
 * One thread asks for each tile with one instruction. TMA works out the addresses, fills in zeros
 * beyond the edges, applies the swizzle, and counts the bytes that have landed on an mbarrier. The
 * block's 2048 copies of 16 bytes in each turn become two.
 */
#include "kernels/async_tiles.cuh"
#include "kernels/tma.cuh"
#include "tiles.cuh"

/** A block has TILE_ROWS x TILE_COLUMNS outputs. */
enum { TILE_ROWS = 128, TILE_COLUMNS = 128, STAGES = 2 };

/** A warp has 64 x 64 of them, which is DOWN x ACROSS fragments. */
enum { WARP_ROWS = 64, WARP_COLUMNS = 64, WARPS_ACROSS = TILE_COLUMNS / WARP_COLUMNS };
enum { DOWN = WARP_ROWS / FRAGMENT_ROWS, ACROSS = WARP_COLUMNS / FRAGMENT_COLUMNS };
enum { THREADS = TILE_ROWS / WARP_ROWS * WARPS_ACROSS * WARP_SIZE };

/** The tiles of one turn. A `uint4` is one piece. */
struct stage {
    uint4 a[TILE_ROWS][PIECES], b[TILE_COLUMNS][PIECES];
};

/** A stage's mbarrier `full` completes one phase each time that the stage has been filled. */
struct __align__(SWIZZLE_BYTES) ring
{
    stage stages[STAGES];
    mbarrier full[STAGES];
};

struct tensor_maps {
    CUtensorMap a, b;
};

/** Where a piece lies in its row of a tile. The same piece of 8 rows then covers all banks. */
static __device__ unsigned swizzled(unsigned row, unsigned piece)
{
    return piece ^ (row % SWIZZLE_ROWS);
}

/** The whole block calls this, before anything else touches the ring. */
static __device__ void set_up(ring *r)
{
    //> Make the mbarriers ready, for TMA and for all threads.
    if (threadIdx.x == 0) {
        for (int s = 0; s < STAGES; s++)
            mbarrier_init(&r->full[s], 1); // The one arrival is that of start_tiles().
        fence_proxy_async();
    }
    __syncthreads();
}

/** One thread calls this. */
static __device__ void start_tiles(ring *r, unsigned turn, const tensor_maps *maps, unsigned top,
                                   unsigned left)
{
    const unsigned s = turn % STAGES;

    //> Tell the stage's mbarrier what to wait for, and ask for both tiles.
    mbarrier_arrive_and_expect(&r->full[s], sizeof(stage));
    tma_load(r->stages[s].a, &maps->a, top, turn * DEPTH, &r->full[s]);
    tma_load(r->stages[s].b, &maps->b, left, turn * DEPTH, &r->full[s]);
}

/** For a warp whose outputs start at `row` and `column` of the block's. */
static __device__ void add_products(float sum[DOWN][ACROSS][LANE_SUMS], const stage *from,
                                    unsigned row, unsigned column)
{
    // In each load of four 8 x 8 matrices, this lane gives the address of one row of one matrix.
    const unsigned lane = threadIdx.x % WARP_SIZE, matrix = lane / HALF, matrix_row = lane % HALF;

#pragma unroll
    for (int slice = 0; slice < SLICES; slice++) {
        __nv_bfloat162 a[DOWN][4], b[ACROSS / 2][4]; // One load gives the B of two MMAs.

        //> [01] Load this slice of the warp's rows of A and of its columns of B.
        const unsigned a_row = row + (matrix % 2) * HALF + matrix_row;
        const unsigned b_row = column + (matrix / 2) * FRAGMENT_COLUMNS + matrix_row;
        const unsigned a_place = swizzled(a_row, slice * SLICE_PIECES + matrix / 2);
        const unsigned b_place = swizzled(b_row, slice * SLICE_PIECES + matrix % 2);
        for (int i = 0; i < DOWN; i++)
            load_matrices(a[i], &from->a[a_row + i * FRAGMENT_ROWS][a_place]);
        for (int j = 0; j < ACROSS; j += 2)
            load_matrices(b[j / 2], &from->b[b_row + j * FRAGMENT_COLUMNS][b_place]);

        for (int i = 0; i < DOWN; i++)
            for (int j = 0; j < ACROSS; j++)
                mma(sum[i][j], a[i], &b[j / 2][2 * (j % 2)]);
    }
}

static __global__ void __launch_bounds__(THREADS)
    multiply(hopper_job job, const __grid_constant__ tensor_maps maps)
{
    extern __shared__ ring shared[];
    ring *r = shared;
    const unsigned top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLUMNS;
    const unsigned warp = threadIdx.x / WARP_SIZE, turns = parts_of(job.k, DEPTH);
    const unsigned row = (warp / WARPS_ACROSS) * WARP_ROWS; // Of the warp's first output.
    const unsigned column = (warp % WARPS_ACROSS) * WARP_COLUMNS;
    float sum[DOWN][ACROSS][LANE_SUMS] = {};

    set_up(r);

    //> Add the products of every turn, each while the tiles of the next turn are under way.
    if (threadIdx.x == 0)
        start_tiles(r, 0, &maps, top, left);
    for (unsigned turn = 0; turn < turns; turn++) {
        if (threadIdx.x == 0 && turn + 1 < turns)
            start_tiles(r, turn + 1, &maps, top, left);
        mbarrier_wait(&r->full[turn % STAGES], turn / STAGES);
        add_products(sum, &r->stages[turn % STAGES], row, column);
        fence_proxy_async(); // This thread's reads come before TMA's next writes.
        __syncthreads();     // Nobody reads this stage any more, so the next turn may refill it.
    }

#pragma unroll
    for (int i = 0; i < DOWN; i++)
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
            store_fragment(job, top + row + i * FRAGMENT_ROWS, left + column + j * FRAGMENT_COLUMNS,
                           sum[i][j]);
}

static tensor_maps make_maps(hopper_job job)
{
    tensor_maps maps = {};

    //> Describe A and B to TMA, so that a box is one tile.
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

HOPPER_STEP(.title = "TMA", .run = launch, .needs = HOPPER_TMA)
