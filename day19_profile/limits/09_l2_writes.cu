/**
 * @file
 * L2, the other way: write an array that fits in it, again and again.
 *
 * L1 keeps no store to itself, so each of them travels to L2. Of several stores in a row to one
 * address the compiler keeps only the last, so this loop must not be unrolled.
 */
#include "limits.h"

static __global__ void write_again(limit_job job)
{
    const float4 mine = job.x[my_index()];
    float4 sum = {};

#pragma unroll 1
    for (unsigned round = 0; round < job.rounds; round++) {
        sum += mine;
        __stcg(&job.y[my_index()], sum);
    }
}

LIMIT_STEP(.title = "L2 cache, written", .run = launch<write_again>, .count = 1 << 22,
           .rounds = 256, .work = 4, .unit = "GB/s")
