/** @file
 * A warp holds 1024 scores in registers. If a row has several such segments, a first launch leaves
 * each one's maximum and sum in the workspace, and a second combines them and writes.
 */
#include "problem.h"
#include <float.h>
#include <math.h>

enum mode { WHOLE, SUMMARISE, FINISH };

template <bool MAX> static __device__ float warp_all(float s)
{
    for (int d = 16; d > 0; d /= 2) {
        const float o = __shfl_xor_sync(0xffffffff, s, d);
        s = MAX ? fmaxf(s, o) : s + o;
    }
    return s;
}

template <mode MODE> __global__ void segment(problem_job job)
{
    const size_t row = blockIdx.x;
    const int part = blockIdx.y, parts = gridDim.y, first = part * 1024 + threadIdx.x;
    const float *x = job.x + row * job.columns;
    float *y = job.y + row * job.columns, *pairs = (float *)job.workspace + 2 * row * parts;
    float v[32], m = -FLT_MAX, s = 0;
#pragma unroll
    for (int k = 0; k < 32; k++) {
        v[k] = first + 32 * k < job.columns ? x[first + 32 * k] : -INFINITY;
        m = fmaxf(m, v[k]);
    }
    if (MODE == FINISH)
        for (int p = threadIdx.x; p < parts; p += 32)
            m = fmaxf(m, pairs[2 * p]);
    m = warp_all<true>(m);
#pragma unroll
    for (int k = 0; k < 32; k++) {
        v[k] = __expf(v[k] - m);
        if (MODE != FINISH)
            s += v[k];
    }
    if (MODE == FINISH)
        for (int p = threadIdx.x; p < parts; p += 32)
            s += pairs[2 * p + 1] * __expf(pairs[2 * p] - m);
    s = warp_all<false>(s);
    if (MODE == SUMMARISE) {
        if (threadIdx.x == 0) {
            pairs[2 * part] = m;
            pairs[2 * part + 1] = s;
        }
        return;
    }
    s = 1 / s;
#pragma unroll
    for (int k = 0; k < 32; k++)
        if (first + 32 * k < job.columns)
            y[first + 32 * k] = v[k] * s;
}

static void solve(problem_job job)
{
    const dim3 grid(job.rows, (job.columns + 1023) / 1024);
    if (grid.y == 1)
        segment<WHOLE><<<grid, 32>>>(job);
    else {
        segment<SUMMARISE><<<grid, 32>>>(job);
        segment<FINISH><<<grid, 32>>>(job);
    }
}

PROBLEM_STEP(.title = "Softmax", .run = solve)
