/**
 * @file
 * Call the library's plain path, so that the time to beat stands in the same table.
 *
 * That is the path for cards without `wgmma`, and it multiplies by A with day 18's MMA. Its threads
 * carry every value into shared memory and out again, once for the product and again for each round
 * of butterflies. fwt_transform() would take the quicker path, so this step goes round it.
 */
#include "host/fail.h"
#include "model.h"
#include "row_queue.h"

static void transform(model_job job)
{
    fwt_options options = FWT_DEFAULT_OPTIONS;
    request checked;
    fwt_card card;
    int device;

    options.type = FWT_BFLOAT16;
    options.scale = job.scale;
    options.stream = cudaStreamPerThread;
    options.order = job.order;
    options.matrix = job.matrix;

    const fwt_status status = fwt_check(job.x, job.y, job.length, job.batch, &options, &checked);
    if (status != FWT_SUCCESS)
        fail(EXIT_FAILED, "%s", fwt_status_message(status));
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(fwt_read_card(device, &checked, &card));
    card.has_wgmma = false;
    CUDA_CHECK(fwt_queue_rows(&checked, &card));
}

MODEL_STEP(.title = "The library's plain path", .run = transform)
