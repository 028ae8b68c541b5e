#include "driver/cuda_check.h"

#include "driver/backend.h"
#include "host/fail.h"

void cuda_check(cudaError_t error, const char *file, int line)
{
    if (error == cudaSuccess)
        return;

    const char *report = backend_fault_report();
    if (report != NULL)
        fail(EXIT_FAILED, "%s", report);
    fail(EXIT_FAILED, "%s:%d: %s (%s)", from_current_folder(file), line, cudaGetErrorString(error),
         cudaGetErrorName(error));
}
