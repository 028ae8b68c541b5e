#include "verify/release.h"

#include "step/backend.h"
#include "step/cuda_check.h"

#include <unistd.h>

/** No call says when the clearing is over. An H100 or H200 is twice as fast as this. */
enum { CLEARED_BYTES_PER_US = 200000 };

void release_on_device(void *array, size_t bytes)
{
    CUDA_CHECK(cudaFree(array));
    if (!backend_is_simulated)
        usleep((useconds_t)(bytes / CLEARED_BYTES_PER_US));
}
