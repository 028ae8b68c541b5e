/**
 * @file
 * Call the library, so that the time to beat stands in the same table.
 *
 * The library multiplies by A with day 18's MMA. Its threads carry every value into shared memory
 * and out again, once for the product and again for each round of butterflies.
 */
#include "fwt.h"
#include "host/fail.h"
#include "model.h"

static void transform(model_job job)
{
    fwt_options options = FWT_DEFAULT_OPTIONS;

    options.type = FWT_BFLOAT16;
    options.scale = job.scale;
    options.stream = cudaStreamPerThread;
    options.order = job.order;
    options.matrix = job.matrix;

    const fwt_status status = fwt_transform(job.x, job.y, job.length, job.batch, &options);
    CUDA_CHECK(cudaGetLastError());
    if (status != FWT_SUCCESS)
        fail(EXIT_FAILED, "%s", fwt_status_message(status));
}

MODEL_STEP(.title = "The library", .run = transform)
