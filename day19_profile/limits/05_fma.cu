/**
 * @file
 * Arithmetic: multiply-adds on registers, and nothing else.
 *
 * One takes four cycles, so each thread keeps four independent sums. It counts as two operations.
 */
#include "limits.h"

static __global__ void multiply_and_add(limit_job job)
{
    const float4 mine = job.x[my_index()];
    const float one = job.period / PERIOD;
    float4 sum = {};

#pragma unroll 64
    for (unsigned round = 0; round < job.rounds; round++)
        sum = make_float4(fmaf(one, sum.x, mine.x), fmaf(one, sum.y, mine.y),
                          fmaf(one, sum.z, mine.z), fmaf(one, sum.w, mine.w));
    job.y[my_index()] = sum;
}

LIMIT_STEP(.title = "Multiply-adds", .run = launch<multiply_and_add>, .count = 1 << 22,
           .rounds = 8192, .work = 2, .unit = "GFLOP/s")
