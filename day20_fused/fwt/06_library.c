/**
 * @file
 * Let the library choose.
 *
 * Steps 01 to 05 each win at some lengths. The library has their kernels as one body, for eight
 * types and any axis, and takes the cheapest chain of them that the card can run.
 */
#include "fwt.h"
#include "host/fail.h"
#include "tracks/fwt_track.h"

static void transform(fwt_job job)
{
    static const fwt_type types[] = {
        [FLOAT32] = FWT_FLOAT32,     [FLOAT64] = FWT_FLOAT64,      [FLOAT16] = FWT_FLOAT16,
        [BFLOAT16] = FWT_BFLOAT16,   [INT32] = FWT_INT32,          [INT64] = FWT_INT64,
        [COMPLEX64] = FWT_COMPLEX64, [COMPLEX128] = FWT_COMPLEX128};
    fwt_options options = FWT_DEFAULT_OPTIONS;

    options.type = types[job.type];
    options.scale = job.scale;
    options.stream = cudaStreamPerThread;

    const fwt_status status = fwt_transform(job.x, job.y, (size_t)1 << job.n, job.batch, &options);
    CUDA_CHECK(cudaGetLastError());
    if (status != FWT_SUCCESS)
        fail(EXIT_FAILED, "%s", fwt_status_message(status));
}

FWT_STEP(.title = "The library", .run = transform, .types = ALL_TYPES)
