// Barriers for a part of a block: named ones, cuda::barrier and cuda::pipeline.
#include "check.cuh"

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

enum { THREADS = 128, ROUNDS = 6, COUNT = THREADS * ROUNDS };

using block_barrier = cuda::barrier<cuda::thread_scope_block>;

/** Warps 0 and 1 fill a buffer, and warps 2 and 3 empty it. */
static __global__ void named_barriers(const int *in, int *out)
{
    __shared__ int buffer[THREADS];
    const int t = threadIdx.x % 64;

    for (int round = 0; round < ROUNDS; round++) {
        if (threadIdx.x < 64) {
            asm volatile("bar.sync 1, 128;" ::: "memory");
            buffer[t] = in[round * THREADS + t];
            buffer[64 + t] = in[round * THREADS + 64 + t];
            asm volatile("bar.arrive 2, 128;" ::: "memory");
        } else {
            asm volatile("bar.arrive 1, 128;" ::: "memory");
            asm volatile("bar.sync 2, 128;" ::: "memory");
            out[round * THREADS + t] = buffer[127 - t];
            out[round * THREADS + 64 + t] = buffer[63 - t];
            asm volatile("bar.sync 3, 64;" ::: "memory");
        }
    }
}

static __device__ block_barrier &barrier_for_all()
{
    __shared__ block_barrier barrier;

    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    __syncthreads();
    return barrier;
}

static __global__ void split_barrier(const int *in, int *out)
{
    __shared__ int buffer[THREADS];
    block_barrier &barrier = barrier_for_all();

    for (int round = 0; round < ROUNDS; round++) {
        buffer[threadIdx.x] = in[round * THREADS + threadIdx.x];
        barrier.wait(barrier.arrive());
        out[round * THREADS + threadIdx.x] = buffer[THREADS - 1 - threadIdx.x];
        barrier.arrive_and_wait();
    }
}

/** With an alignment of 16, sm_90 makes one bulk copy of it. */
template <size_t ALIGNMENT> static __global__ void copy_with_barrier(const int *in, int *out)
{
    __shared__ __align__(16) int buffer[THREADS];
    block_barrier &barrier = barrier_for_all();

    for (int round = 0; round < ROUNDS; round++) {
        cuda::memcpy_async(cooperative_groups::this_thread_block(), buffer, in + round * THREADS,
                           cuda::aligned_size_t<ALIGNMENT>(sizeof buffer), barrier);
        barrier.arrive_and_wait();
        out[round * THREADS + threadIdx.x] = buffer[THREADS - 1 - threadIdx.x];
        barrier.arrive_and_wait();
    }
}

static __global__ void two_stages(const int *in, int *out)
{
    __shared__ int buffers[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const auto block = cooperative_groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);

    for (int round = 0, fetched = 0; round < ROUNDS; round++) {
        for (; fetched < ROUNDS && fetched < round + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, buffers[fetched % 2], in + fetched * THREADS,
                               sizeof buffers[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        out[round * THREADS + threadIdx.x] = buffers[round % 2][THREADS - 1 - threadIdx.x];
        pipeline.consumer_release();
    }
}

/**
 * Overwrites the source of a bulk copy as soon as the copy has landed. `FETCHER` starts the copy
 * after its own arrival, so nothing but the copy's bytes orders the others after its reads.
 */
template <unsigned FETCHER> static __global__ void copy_in_place(const int *in, int *out)
{
    __shared__ __align__(16) int buffer[THREADS];
    block_barrier &barrier = barrier_for_all();

    for (int round = 0; round < ROUNDS; round++)
        out[round * THREADS + threadIdx.x] = in[round * THREADS + threadIdx.x];
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.proxy.async;" ::: "memory");
#endif
    __syncthreads();
    for (int *run = out; run < out + COUNT; run += THREADS) {
#if __CUDA_ARCH__ >= 900
        auto token =
            cuda::device::barrier_arrive_tx(barrier, 1, threadIdx.x == FETCHER ? sizeof buffer : 0);

        if (threadIdx.x == FETCHER)
            cuda::device::memcpy_async_tx(buffer, run, cuda::aligned_size_t<16>(sizeof buffer),
                                          barrier);
        barrier.wait(std::move(token));
#else
        buffer[threadIdx.x] = run[threadIdx.x];
        barrier.arrive_and_wait();
#endif
        run[threadIdx.x] = buffer[THREADS - 1 - threadIdx.x];
        __syncthreads();
    }
}

/** Each kernel reverses every run of `THREADS` elements. */
static bool reverses(void (*kernel)(const int *, int *))
{
    int *in = managed<int>(COUNT), *out = managed<int>(COUNT);

    for (int i = 0; i < COUNT; i++)
        in[i] = i;
    kernel<<<1, THREADS>>>(in, out);
    FINISH();
    for (int i = 0; i < COUNT; i++)
        if (out[i] != (i ^ (THREADS - 1)))
            return false;
    return true;
}

static void all_kernels()
{
    CHECK(reverses(named_barriers));
    CHECK(reverses(split_barrier));
    CHECK(reverses(copy_with_barrier<4>));
    CHECK(reverses(copy_with_barrier<16>));
    CHECK(reverses(two_stages));
    CHECK(reverses(copy_in_place<0>));
    CHECK(reverses(copy_in_place<37>));
    CHECK(reverses(copy_in_place<THREADS - 1>));
}

int main()
{
    return run_parts(all_kernels);
}
