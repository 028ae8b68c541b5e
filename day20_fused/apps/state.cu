#include "state.h"

#include "step/cuda_check.h"
#include "step/step.h"

enum { THREADS = 256 };

static __device__ size_t my_element()
{
    return (size_t)blockIdx.x * THREADS + threadIdx.x;
}

static __global__ void reset(state_shard s)
{
    const size_t i = my_element();

    if (i < s.count)
        s.amplitudes[i] = make_float2(s.first + i == 0 ? 1 : 0, 0);
}

static __global__ void flip_signs(state_shard s, size_t mask)
{
    const size_t i = my_element();

    if (i < s.count && __popcll(mask & (s.first + i)) % 2 == 1)
        s.amplitudes[i] = make_float2(-s.amplitudes[i].x, -s.amplitudes[i].y);
}

static __global__ void measure(state_shard s, measurement *found)
{
    const size_t i = my_element();

    if (i >= s.count)
        return;

    const float2 a = s.amplitudes[i];
    const float probability = a.x * a.x + a.y * a.y;
    if (probability > 0.5f) // They add up to 1, so one thread at most gets here.
        *found = {s.first + i, probability};
}

void state_reset(state_shard s)
{
    reset<<<blocks_for(s.count, THREADS), THREADS>>>(s);
    CUDA_CHECK(cudaGetLastError());
}

void state_flip_signs(state_shard s, size_t mask)
{
    flip_signs<<<blocks_for(s.count, THREADS), THREADS>>>(s, mask);
    CUDA_CHECK(cudaGetLastError());
}

measurement state_measure(state_shard s)
{
    measurement found, *on_device;

    CUDA_CHECK(cudaMalloc(&on_device, sizeof found));
    CUDA_CHECK(cudaMemset(on_device, 0, sizeof found));
    measure<<<blocks_for(s.count, THREADS), THREADS>>>(s, on_device);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(&found, on_device, sizeof found, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(on_device));
    return found;
}
