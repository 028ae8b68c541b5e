/**
 * @file
 * Atomics on one address: a copy in which each thread draws a ticket that says which part is its
 * own.
 *
 * L2 carries out the atomics on one address in turn, however many SMs ask. If two threads ever drew
 * the same ticket, a part of the result would be missing.
 */
#include "limits.h"

static __device__ unsigned next_ticket;

static __global__ void copy_by_ticket(limit_job job)
{
    // After the last ticket, the counter goes back to 0 for the next launch.
    const unsigned ticket = atomicInc(&next_ticket, gridDim.x * THREADS - 1);

    job.y[ticket] = job.x[ticket];
}

LIMIT_STEP(.title = "Atomics on one address", .run = launch<copy_by_ticket>, .count = 1 << 22,
           .rounds = 1, .work = 0.25, .unit = "atomics/ns")
