// Cooperative groups, clusters and asynchronous copies.
#include "check.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

enum { THREADS = 128, BLOCKS = 8, COUNT = THREADS * BLOCKS };

static int *numbered(int count)
{
    int *values = managed<int>(count);

    for (int i = 0; i < count; i++)
        values[i] = i;
    return values;
}

static __global__ void use_tiles(int *out)
{
#if __CUDA_ARCH_LIST__ >= 800
    const cg::thread_block block = cg::this_thread_block();
#else
    __shared__ cg::block_tile_memory<THREADS> scratch;
    const cg::thread_block block = cg::this_thread_block(scratch);
#endif
    const auto tile = cg::tiled_partition<8>(block);
    const int t = block.thread_rank();

    out[t] = cg::reduce(tile, t, cg::plus<int>()) + 1000 * cg::inclusive_scan(tile, 1) +
             tile.any(t == 3);
    block.sync();
    out[THREADS + t] = cg::reduce(cg::tiled_partition<64>(block), t, cg::greater<int>());
    if (t % 4 == 1) {
        const cg::coalesced_group some = cg::coalesced_threads();

        out[2 * THREADS + t] = some.size() + 100 * some.shfl(t, 1);
    }
}

static void tiles()
{
    int *out = managed<int>(3 * THREADS);

    use_tiles<<<1, THREADS>>>(out);
    FINISH();
    CHECK(out[0] == 1029 && out[10] == 3092 && out[THREADS + 70] == 127 &&
          out[2 * THREADS + 33] == 3708);
}

static __global__ void rotate_twice(int *a, int *b)
{
    const cg::grid_group grid = cg::this_grid();
    const int t = grid.thread_rank();

    b[t] = a[(t + 200) % COUNT];
    grid.sync();
    a[t] = b[(t + 200) % COUNT];
}

static void grid_barrier()
{
    int *a = numbered(COUNT), *b = managed<int>(COUNT);
    void *arguments[] = {&a, &b};

    CUDA(cudaLaunchCooperativeKernel((void *)rotate_twice, BLOCKS, THREADS, arguments));
    FINISH();
    for (int i = 0; i < COUNT; i++)
        CHECK(a[i] == (i + 400) % COUNT);
}

static __global__ void sum_with_two_buffers(const int *in, int *out)
{
    __shared__ __align__(16) int buffers[2][4 * THREADS], last[THREADS];
    const int t = threadIdx.x;
    int sum = 0;

    for (int step = 0; step <= 4; step++) {
        if (step < 4) // Lane 0 gets zeros for the end of its piece.
            __pipeline_memcpy_async(&buffers[step % 2][4 * t], &in[(step * THREADS + t) * 4], 16,
                                    t == 0 ? 8 : 0);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        if (step > 0)
            sum += buffers[(step - 1) % 2][t];
        __syncthreads();
    }
    cg::memcpy_async(cg::this_thread_block(), last, in, sizeof last);
    cg::wait(cg::this_thread_block());
    out[t] = sum + last[t ^ 1];
}

static void asynchronous_copies()
{
    int *out = managed<int>(THREADS);

    sum_with_two_buffers<<<1, THREADS>>>(numbered(16 * THREADS), out);
    FINISH();
    for (int t = 0; t < THREADS; t++)
        CHECK(out[t] == (t == 2 || t == 3 ? 0 : 4 * t + 24 * THREADS) + (t ^ 1));
}

#if __CUDA_ARCH_LIST__ >= 900
static __global__ void pass_round_the_cluster(int *out)
{
    __shared__ int inbox[THREADS];
    const cg::cluster_group cluster = cg::this_cluster();

    cluster.sync(); // Every block must have started.
    cluster.map_shared_rank(inbox, (cluster.block_rank() + 1) % cluster.num_blocks())[threadIdx.x] =
        blockIdx.x;
    cluster.sync();
    out[blockIdx.x * THREADS + threadIdx.x] = inbox[THREADS - 1 - threadIdx.x];
}
#endif

static void clusters()
{
#if __CUDA_ARCH_LIST__ >= 900
    int *out = managed<int>(COUNT);
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    const cudaLaunchConfig_t config = {BLOCKS, THREADS, 0, 0, &size, 1};

    size.val.clusterDim = {4, 1, 1};
    CUDA(cudaLaunchKernelEx(&config, pass_round_the_cluster, out));
    FINISH();
    for (int b = 0; b < BLOCKS; b++)
        CHECK(out[b * THREADS + 5] == b / 4 * 4 + (b + 3) % 4);
#endif
}

int main()
{
    return run_parts(tiles, grid_barrier, asynchronous_copies, clusters);
}
