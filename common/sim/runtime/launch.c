/**
 * @file
 * Launches, held to the card's limits.
 */
#include "host/memory.h"
#include "sim/machine/grid.h"
#include "sim/machine/report.h"
#include "sim/runtime/registry.h"
#include "sim/runtime/runtime.h"

#include <stdlib.h>

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    kernel *k = registry_find_kernel(func);

    if (k == NULL)
        return record(cudaErrorInvalidDeviceFunction);
    if (attr == cudaFuncAttributePreferredSharedMemoryCarveout)
        return cudaSuccess;
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) {
        report_problem("the simulator does not have function attribute %d.", attr);
        return record(cudaErrorNotSupported);
    }

    const int room = registry_card().shared_per_block - (int)k->program.static_shared_bytes;
    if (value < 0 || value > room) {
        report_problem(
            "%s asks for %d bytes of dynamic shared memory, and this card can give it %d.",
            k->name.chars, value, room);
        return record(cudaErrorInvalidValue);
    }
    k->most_dynamic_shared = value;
    return cudaSuccess;
}

static bool fits_the_card(const kernel *k, dim3 grid_size, dim3 block_size, size_t shared_bytes)
{
    const uint32_t bound = k->program.routines[0].function->most_threads;
    const size_t most_threads = bound > 0 ? bound : MOST_BLOCK_THREADS;
    const size_t most_shared = k->most_dynamic_shared >= 0
                                   ? (size_t)k->most_dynamic_shared
                                   : DEFAULT_SHARED_BYTES - k->program.static_shared_bytes;
    const double threads = (double)block_size.x * block_size.y * block_size.z;
    message cause;

    if (grid_size.x == 0 || grid_size.y == 0 || grid_size.z == 0 || threads == 0)
        cause = message_of("no dimension may be 0");
    else if (threads > (double)most_threads || block_size.z > MOST_BLOCK_DEPTH)
        cause = message_of("a block may have %zu threads, and %d along z", most_threads,
                           MOST_BLOCK_DEPTH);
    else if (grid_size.x > INT32_MAX || grid_size.y > MOST_GRID_HEIGHT ||
             grid_size.z > MOST_GRID_HEIGHT)
        cause = message_of("a grid may have %d blocks along x, and %d along y and z", INT32_MAX,
                           MOST_GRID_HEIGHT);
    else if (shared_bytes > most_shared)
        cause = message_of("it may have %zu bytes of dynamic shared memory. For more, call "
                           "cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize",
                           most_shared);
    else
        return true;

    report_problem("cannot launch %s<<<(%u, %u, %u), (%u, %u, %u), %zu>>>:\n%s.", k->name.chars,
                   grid_size.x, grid_size.y, grid_size.z, block_size.x, block_size.y, block_size.z,
                   shared_bytes, cause.chars);
    return false;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    (void)stream;
    if (earlier_fault() != cudaSuccess)
        return earlier_fault();

    const kernel *k = registry_find_kernel(func);
    if (k == NULL)
        return record(cudaErrorInvalidPtx);
    if (!fits_the_card(k, gridDim, blockDim, sharedMem))
        return record(cudaErrorInvalidConfiguration);

    const routine *entry = &k->program.routines[0];
    const launch l = {&k->program,    k->name.chars,       gridDim,
                      blockDim,       (uint32_t)sharedMem, allocate(k->program.argument_bytes, 1),
                      registry_card()};
    for (size_t i = 0; i < entry->function->parameter_count; i++)
        memcpy(l.arguments + entry->parameter_offsets[i], args[i],
               entry->function->parameters[i].bytes);
    record_fault(grid_run(&l));
    free(l.arguments);
    return cudaSuccess; // As on a GPU, it is a later call that learns of a fault.
}
PER_THREAD_NAME(cudaLaunchKernel, ptsz);
