/**
 * @file
 * The memory wall: the kernel as it is.
 *
 * Global memory is as busy as it gets, and all else has time to spare. Only fewer bytes can help.
 */
#include "patient.cuh"

static void launch(fwt_job job)
{
    block_fwt::transform<CHUNKS><<<job.batch, THREADS, TILE_BYTES>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

FWT_STEP(.title = "The memory wall", .run = launch, .limit = only_one_length)
