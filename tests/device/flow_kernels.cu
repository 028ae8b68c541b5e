#include "flow_kernels.h"

static __device__ int thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ int count_steps(unsigned n)
{
    int steps = 0;

    for (; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

static __global__ void collatz_steps(int *out)
{
    out[thread_number()] = count_steps(thread_number() + 1);
}

static __global__ void lanes_after_loop(int *out)
{
    out[FLOW_THREADS + thread_number()] = count_steps(thread_number() + 1);
    out[thread_number()] = __popc(__activemask());
}

struct pair {
    char calls;
    double value;
};

static __device__ __noinline__ pair fibonacci(int n, int *deepest, int depth)
{
    int below[2] = {depth, depth}; // Each level has its own, and hands out its address.

    if (n < 2) {
        *deepest = depth;
        return {1, (double)n};
    }
    const pair a = fibonacci(n - 1, &below[0], depth + 1),
               b = fibonacci(n - 2, &below[1], depth + 1);
    *deepest = max(below[0], below[1]);
    return {(char)(a.calls + b.calls), a.value + b.value};
}

static __global__ void recursion(int *out)
{
    int deepest;
    const pair result = fibonacci(thread_number() % 9, &deepest, 0);

    out[thread_number()] = 10000 * deepest + 100 * result.calls + (int)result.value;
}

static __device__ int twice(int x)
{
    return 2 * x;
}

static __device__ int square(int x)
{
    return x * x;
}

__device__ int (*operations[])(int) = {twice, square};

static __global__ void call_through_pointer(int *out)
{
    out[thread_number()] = operations[thread_number() % 2](thread_number());
}

__constant__ short primes[5] = {2, 3, -5, 7};

static __global__ void local_and_constant_arrays(int *out)
{
    const int t = thread_number();
    int table[40];

    for (int i = 0; i < 40; i++)
        table[(i + t) % 40] = i * primes[t % 5];
    out[t] = table[out[t] + 3];
}

static __global__ void shuffle_in_both_branches(int *out)
{
    const int t = thread_number();
    const unsigned mask = threadIdx.x < 64 ? 0xffffffff : 0xffff;

    if (t % 2)
        out[t] = __shfl_xor_sync(mask, count_steps(t), 1);
    else
        out[t] = -__shfl_xor_sync(mask, t, 1);
}

static __global__ void barrier_after_return(int *out)
{
    __shared__ int values[50];
    extern __shared__ int more[];

    if (threadIdx.x >= 50)
        return;
    values[threadIdx.x] = thread_number();
    more[threadIdx.x] = 1000;
    __syncthreads();
    out[thread_number()] = values[49 - threadIdx.x] + more[49 - threadIdx.x];
}

static __global__ void lock(int *out)
{
    int *const is_taken = out + FLOW_THREADS;

    while (atomicCAS(is_taken, 0, 1) != 0) {
    }
    __threadfence();
    out[0] += thread_number();
    __threadfence();
    atomicExch(is_taken, 0);
}

static __global__ void wait_for_later_block(int *out)
{
    volatile int *const is_done = out + FLOW_THREADS;
    const bool is_last = blockIdx.x + 1 == gridDim.x;

    while (threadIdx.x == 0 && !is_last && !is_done[blockIdx.x + 1]) {
    }
    __threadfence();
    __syncthreads();
    out[thread_number()] = is_last ? 1 : out[thread_number() + FLOW_BLOCK] + 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_done[blockIdx.x] = 1;
}

static __global__ void atomics(int *out)
{
    const int t = thread_number();

    atomicAdd(&out[0], t);
    atomicMin(&out[1], 100 - t);
    atomicMax(&out[2], t - 100);
    atomicOr(&out[3], 1 << t % 7);
    atomicXor(&out[4], t + 1);
    atomicInc((unsigned *)&out[5], 99);
    atomicDec((unsigned *)&out[6], 99);
    atomicAdd((float *)&out[7], 0.5f);
}

void launch_flow(flow_kernel which, int *out)
{
    static void (*const kernels[])(int *) = {
        collatz_steps,
        lanes_after_loop,
        recursion,
        call_through_pointer,
        local_and_constant_arrays,
        shuffle_in_both_branches,
        barrier_after_return,
        lock,
        wait_for_later_block,
        atomics,
    };

    kernels[which]<<<FLOW_BLOCKS, FLOW_BLOCK, 50 * sizeof(int)>>>(out);
}
