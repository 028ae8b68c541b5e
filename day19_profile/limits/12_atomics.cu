/**
 * @file
 * Atomics on one address: a copy in which each warp draws a number that says which part is its own.
 *
 * L2 carries out the atomics on one line in turn, however many SMs ask. If two warps ever drew the
 * same number, a part of the result would be missing.
 */
#include "limits.h"

static __device__ unsigned next_ticket;

static __global__ void copy_by_ticket(limit_job job)
{
    const unsigned lane = threadIdx.x % warpSize;
    const unsigned warps = gridDim.x * THREADS / warpSize;
    unsigned ticket = 0;

    if (lane == 0) // After the last ticket, atomicInc goes back to 0 for the next launch.
        ticket = atomicInc(&next_ticket, warps - 1);

    const size_t i = (size_t)__shfl_sync(0xffffffff, ticket, 0) * warpSize + lane;
    job.y[i] = job.x[i];
}

LIMIT_STEP(.title = "Atomics on one address", .run = launch<copy_by_ticket>, .count = 1 << 26,
           .rounds = 1, .work = 1.0 / 128, .unit = "atomics/ns")
