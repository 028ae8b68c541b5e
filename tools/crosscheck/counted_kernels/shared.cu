// Wavefronts: banks, broadcasts, and wide accesses.
#include "probe.cuh"

#include <cuda_fp16.h>

PROBE(bank_strides)
{
    SHARED_FLOATS(s, 4096);
    out[GLOBAL_T] = s[T * 3] + s[T * 6 + 1] + s[T * 32 + 2];
}

PROBE(bank_broadcasts)
{
    SHARED_FLOATS(s, 256);
    out[GLOBAL_T] = s[one] + s[T / 4] + s[T % 2 * 32];
}

PROBE(bank_gather)
{
    SHARED_FLOATS(s, 512);
    out[GLOBAL_T] = s[(int)in[T] * 12];
}

PROBE(conflicting_stores)
{
    __shared__ float s[THREADS * 8];

    s[T * 8] = in[T];
    __syncthreads();
    out[GLOBAL_T] = s[(THREADS - 1 - T) * 8];
}

PROBE(narrow_elements)
{
    SHARED_FLOATS(s, 1024);
    out[GLOBAL_T] = ((char *)s)[T] + ((char *)s)[T * 17] + __half2float(((half *)s)[T * 16 + 1]);
}

PROBE(dynamic_after_static)
{
    extern __shared__ float dynamic[];
    SHARED_FLOATS(s, 131);

    dynamic[T * 4] = s[T];
    __syncthreads();
    out[GLOBAL_T] = dynamic[(T ^ 1) * 4];
}

static __device__ float sum(float2 v)
{
    return v.x + v.y;
}

static __device__ float sum(float4 v)
{
    return v.x + v.y + v.z + v.w;
}

PROBE(wide_contiguous)
{
    SHARED_FLOATS(s, 512);
    out[GLOBAL_T] = sum(((float2 *)s)[T]) + sum(((float4 *)s)[T]);
}

PROBE(wide_strided)
{
    SHARED_FLOATS(s, 2048);
    out[GLOBAL_T] =
        sum(((float2 *)s)[T * 2]) + sum(((float4 *)s)[T * 4]) + sum(((float4 *)s)[T * 3 + 1]);
}

PROBE(wide_shared_by_neighbours)
{
    SHARED_FLOATS(s, 512);
    out[GLOBAL_T] =
        sum(((float2 *)s)[T / 2]) + sum(((float4 *)s)[T / 2]) + sum(((float4 *)s)[T / 8]);
}

PROBE(wide_shared_by_second_neighbours)
{
    SHARED_FLOATS(s, 512);
    out[GLOBAL_T] = sum(((float2 *)s)[T & ~2]) + sum(((float4 *)s)[T % 2]);
}

PROBE(wide_shared_by_far_lanes)
{
    SHARED_FLOATS(s, 512);
    out[GLOBAL_T] = sum(((float2 *)s)[T % 16]) + sum(((float4 *)s)[T % 8]);
}

PROBE(wide_broadcast)
{
    SHARED_FLOATS(s, 128);
    out[GLOBAL_T] = sum(((float2 *)s)[one]) + sum(((float4 *)s)[one + 1]);
}

PROBE(wide_partial_warps)
{
    SHARED_FLOATS(s, 1024);
    if (T % 32 < 12)
        out[GLOBAL_T] = sum(((float4 *)s)[T * 2]) + sum(((float2 *)s)[T]);
}

PROBE(wide_stores)
{
    __shared__ float4 s[THREADS * 2];
    __shared__ double d[THREADS * 4];

    s[T * 2] = ((const float4 *)in)[T];
    d[T * 4] = in[T];
    __syncthreads();
    out[GLOBAL_T] = sum(s[(T ^ 5) * 2]) + d[(T ^ 9) * 4];
}
