/**
 * @file
 * Call the library, whose kernel keeps the butterflies in registers.
 *
 * A vector that fits in a block's shared memory makes one trip through global memory. A longer one
 * makes a second, by columns. lib/tile.cuh has the kernel, and lib/passes.cu the split.
 */
#include "fwt.h"
#include "host/fail.h"
#include "tracks/fwt_track.h"

static void transform(fwt_job job)
{
    fwt_options options = FWT_DEFAULT_OPTIONS;

    options.scale = job.scale;
    options.stream = cudaStreamPerThread;

    const fwt_status status = fwt_transform(job.x, job.y, (size_t)1 << job.n, job.batch, &options);
    CUDA_CHECK(cudaGetLastError());
    if (status != FWT_SUCCESS)
        fail(EXIT_FAILED, "%s", fwt_status_message(status));
}

FWT_STEP(.title = "Fused: the library", .run = transform)
