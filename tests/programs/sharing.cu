// Threads that share memory rightly, in ways that a race checker could take for wrong.
#include "check.cuh"

enum { THREADS = 96, BLOCKS = 5, COUNT = THREADS * BLOCKS, SUM = COUNT * (COUNT - 1) / 2 };

static __device__ int thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __global__ void last_block_sums(int *out, int *partial, unsigned *finished)
{
    __shared__ bool is_last;

    partial[thread_number()] = thread_number();
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicInc(finished, BLOCKS) == BLOCKS - 1;
    __syncthreads();
    for (int i = threadIdx.x; is_last && i < COUNT; i += THREADS)
        atomicAdd(out, ((volatile int *)partial)[i]);
}

static __global__ void sum_by_compare_and_swap(int *out)
{
    int old = *out, assumed;

    do {
        assumed = old;
        old = atomicCAS(out, assumed, assumed + thread_number());
    } while (old != assumed);
}

static __global__ void look_before_the_maximum(int *out)
{
    if (thread_number() > *out)
        atomicMax(out, thread_number());
}

static __global__ void all_raise_one_flag(int *out)
{
    if (thread_number() % 3)
        *out = 1;
}

static __global__ void neighbouring_bytes(int *out)
{
    __shared__ unsigned char bytes[THREADS];

    bytes[threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(out, bytes[THREADS - 1 - threadIdx.x]);
}

static __global__ void sum_with_syncwarp(int *out)
{
    __shared__ int values[THREADS];
    const unsigned t = threadIdx.x, own_half = t % 32 < 16 ? 0xffff : 0xffff0000;

    values[t] = thread_number();
    for (int stride = 8; stride > 0; stride /= 2) {
        __syncwarp(own_half);
        if (t % 16 < stride)
            values[t] += values[t + stride];
    }
    if (t % 16 == 0)
        atomicAdd(out, values[t]);
}

static __global__ void warp_waits_for_warp(int *out)
{
    __shared__ volatile int is_ready, value;

    if (threadIdx.x == 0)
        is_ready = 0;
    __syncthreads();
    if (threadIdx.x == 64) {
        value = 7;
        __threadfence_block();
        is_ready = 1;
    }
    if (threadIdx.x < 32) {
        while (!is_ready) {
        }
        atomicAdd(out, value);
    }
}

static __global__ void vote_and_shuffle_among_some(int *out)
{
    const unsigned some = __ballot_sync(0xffffffff, threadIdx.x % 32 < 20);

    if (threadIdx.x % 32 < 20) {
        const int count =
            __popc(some) + __all_sync(some, 1) + __shfl_sync(some, threadIdx.x % 32, 19);

        if (threadIdx.x == 0)
            atomicAdd(out, count);
    }
}

static __global__ void some_leave_early(int *out, int *cleared)
{
    __shared__ int values[THREADS];

    if (threadIdx.x >= 40) {
        cleared[thread_number()] = 0;
        return;
    }
    values[threadIdx.x] = 1;
    __syncthreads();
    cleared[thread_number()] = atomicAdd(out, values[39 - threadIdx.x]);
}

struct __align__(16) padded
{
    char tag;
    int a, b;
};

static __global__ void copy_with_padding(int *out)
{
    __shared__ padded items[THREADS];

    items[threadIdx.x].tag = 1;
    items[threadIdx.x].a = items[threadIdx.x].b = 2;
    __syncthreads();

    const padded item = items[threadIdx.x ^ 1];
    atomicAdd(out, item.tag + item.a + item.b);
}

template <class... Arguments>
static int result_of(void (*kernel)(int *, Arguments...), Arguments... arguments)
{
    int *out = managed<int>(1);

    kernel<<<BLOCKS, THREADS>>>(out, arguments...);
    FINISH();
    return *out;
}

static void all_kernels()
{
    CHECK(result_of(last_block_sums, managed<int>(COUNT), managed<unsigned>(1)) == SUM);
    CHECK(result_of(sum_by_compare_and_swap) == SUM);
    CHECK(result_of(look_before_the_maximum) == COUNT - 1);
    CHECK(result_of(all_raise_one_flag) == 1);
    CHECK(result_of(neighbouring_bytes) == COUNT);
    CHECK(result_of(sum_with_syncwarp) == SUM);
    CHECK(result_of(warp_waits_for_warp) == BLOCKS * 32 * 7);
    CHECK(result_of(vote_and_shuffle_among_some) == BLOCKS * 40);
    CHECK(result_of(some_leave_early, managed<int>(COUNT)) == BLOCKS * 40);
    CHECK(result_of(copy_with_padding) == COUNT * 5);
}

int main()
{
    return run_parts(all_kernels);
}
