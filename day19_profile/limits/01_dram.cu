/**
 * @file
 * Global memory: a copy that is far larger than any cache.
 *
 * Its rate counts the bytes that are read and the bytes that are written.
 */
#include "limits.h"

static __global__ void stream_through(limit_job job)
{
    job.y[my_index()] = job.x[my_index()];
}

LIMIT_STEP(.title = "Global memory", .run = launch<stream_through>, .count = 1 << 28, .rounds = 1,
           .work = 8, .unit = "GB/s")
