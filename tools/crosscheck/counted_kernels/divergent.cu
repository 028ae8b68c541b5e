// Which lanes run together after they have parted: it shows in the requests and their sectors.
#include "probe.cuh"

PROBE(loops_of_different_lengths)
{
    float sum = 0;

#pragma unroll 1
    for (int i = 0; i < T % 7; i++)
        sum += in[i * 256 + T];
    out[GLOBAL_T] = sum;
}

PROBE(unrolled_loops_of_different_lengths)
{
    float sum = 0;

    for (int i = 0; i < (int)in[T]; i++)
        sum += in[i * 256 + T];
    out[GLOBAL_T] = sum;
}

PROBE(search_with_break)
{
    int i = T;

    while (i < 1000) {
        if (in[i] > 27)
            break;
        i += 3;
    }
    out[GLOBAL_T] = in[i + 1];
}

PROBE(nested_loops_with_continue)
{
    float sum = 0;

#pragma unroll 1
    for (int i = 0; i < 3 + T % 3; i++) {
        if (in[i * 128 + T] < 8)
            continue;
#pragma unroll 1
        for (int j = 0; j < T % 4; j++)
            sum += in[(i + j) * 64 + T];
        out[i * 256 + GLOBAL_T] = sum;
    }
}

PROBE(return_from_a_loop)
{
#pragma unroll 1
    for (int i = 0; i < 8 * one; i++) {
        if (in[i * 128 + T] > 24) {
            out[GLOBAL_T] = i;
            return;
        }
    }
    out[4096 + GLOBAL_T] = in[T + 7];
}

PROBE(short_circuit)
{
    if (in[T] > 20 || in[T + 500] > 20)
        out[1024 + GLOBAL_T] = in[T + 900];
    out[GLOBAL_T] = 1;
}

PROBE(four_way_switch)
{
    switch ((int)in[T] % 4) {
    case 0: out[1024 + GLOBAL_T] = in[T + 1]; break;
    case 1: ((int *)out)[2048 + GLOBAL_T] = T; break;
    case 2: atomicAdd(&out[9000], in[2 * T]); break;
    default: break;
    }
    out[GLOBAL_T] = 2;
}

static __device__ __noinline__ float chase(const float *in, int i)
{
    while (in[i] > 6 && i < 2000)
        i += 5;
    return in[i + 1];
}

PROBE(loop_in_a_call)
{
    out[GLOBAL_T] = T % 3 ? chase(in, T) : 0;
}

PROBE(interleaved_reduction)
{
    SHARED_FLOATS(s, THREADS);
    for (int stride = 1; stride < (int)blockDim.x; stride *= 2) {
        if (2 * stride * T < (int)blockDim.x)
            s[2 * stride * T] += s[2 * stride * T + stride];
        __syncthreads();
    }
    if (T == 0)
        out[blockIdx.x] = s[0];
}

PROBE(shared_loops_of_different_lengths)
{
    SHARED_FLOATS(s, 2048);
    float sum = 0;

#pragma unroll 1
    for (int i = T % 5; i < T % 16; i += 2)
        sum += s[i * 128 + 2 * (T % 64)];
    out[GLOBAL_T] = sum;
}
