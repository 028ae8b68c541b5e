/**
 * @file
 * Stands between the library and what it calls: counts its traffic, and makes a call fail.
 */
#include "harness.h"
#include "host/memory.h"
#include "request.h"
#include "step/backend.h"
#include "step/cuda_check.h"

#include <stdlib.h>

traffic seen_traffic;

static faulty_call planned;
static int calls_left;

void plan_fault(faulty_call call, int calls_before)
{
    planned = call;
    calls_left = calls_before;
}

bool end_fault(void)
{
    planned = NO_CALL;
    return calls_left < 0;
}

static bool fails(faulty_call call)
{
    return call == planned && calls_left-- == 0;
}

/** No MPI knows the simulator's device memory, so this plays one that does. */
static int exchange_simulated_memory(const void *from, void *to, size_t share, int ranks,
                                     MPI_Comm comm)
{
    char *on_host = allocate(ranks, share);

    CUDA_CHECK(cudaMemcpy(on_host, from, ranks * share, cudaMemcpyDeviceToHost));

    const int result =
        PMPI_Alltoall(MPI_IN_PLACE, 0, MPI_BYTE, on_host, (int)share, MPI_BYTE, comm);
    CUDA_CHECK(cudaMemcpy(to, on_host, ranks * share, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    free(on_host);
    return result;
}

int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    struct cudaPointerAttributes buffer = {0};
    int ranks, type_bytes;

    if (fails(ALL_TO_ALL))
        return MPI_ERR_OTHER;
    MPI_Comm_size(comm, &ranks);
    MPI_Type_size(sendtype, &type_bytes);
    cudaPointerGetAttributes(&buffer, sendbuf);

    const size_t share = (size_t)sendcount * type_bytes;
    seen_traffic.calls++;
    seen_traffic.calls_with_device_memory += buffer.type == cudaMemoryTypeDevice;
    seen_traffic.bytes_to_others += (ranks - 1) * share;
    if (ranks * share > seen_traffic.largest_chunk)
        seen_traffic.largest_chunk = ranks * share;
    if (backend_is_simulated && buffer.type == cudaMemoryTypeDevice)
        return exchange_simulated_memory(sendbuf, recvbuf, share, ranks, comm);
    return PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

// The linker's --wrap chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__typeof__(cudaMallocHost) __real_cudaMallocHost;
__typeof__(cudaMemcpyAsync) __real_cudaMemcpyAsync;
__typeof__(cudaStreamSynchronize) __real_cudaStreamSynchronize;
__typeof__(fwt_transform_with_headroom) __real_fwt_transform_with_headroom;

cudaError_t __wrap_cudaMallocHost(void **pointer, size_t bytes)
{
    return fails(ALLOCATION) ? cudaErrorMemoryAllocation : __real_cudaMallocHost(pointer, bytes);
}

cudaError_t __wrap_cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                                   enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return fails(COPY) ? cudaErrorInvalidValue
                       : __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream)
{
    const cudaError_t error = __real_cudaStreamSynchronize(stream);

    return fails(WAIT) ? cudaErrorLaunchFailure : error;
}

fwt_status __wrap_fwt_transform_with_headroom(const void *input, void *output, size_t length,
                                              const fwt_options *options, int from, int to)
{
    return fails(TRANSFORM)
               ? FWT_CUDA_ERROR + cudaErrorLaunchOutOfResources
               : __real_fwt_transform_with_headroom(input, output, length, options, from, to);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
