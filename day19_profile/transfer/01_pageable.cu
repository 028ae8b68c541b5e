/**
 * @file
 * Copy in, transform, copy out.
 *
 * The system may move ordinary memory at any time, so the GPU cannot read it. The driver first
 * copies each piece into a buffer of its own, on the CPU.
 */
#include "kernels/block_fwt.cuh"
#include "transfer.h"

static void transform(fwt_job job)
{
    fwt_job on_device = job;

    on_device.x = on_device.y = (float *)job.workspace;
    CUDA_CHECK(cudaMemcpy(on_device.y, job.x, bytes_in(job), cudaMemcpyHostToDevice));
    block_fwt::launch(on_device);
    CUDA_CHECK(cudaMemcpy(job.y, on_device.y, bytes_in(job), cudaMemcpyDeviceToHost));
}

TRANSFER_STEP(.title = "Pageable memory", .run = transform, .limit = fits_one_block,
              .workspace_name = "the device's array", .workspace_bytes = one_more_array)
