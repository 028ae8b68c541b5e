#include "ranks.h"

#include "fwt_mpi.h"
#include "step/backend.h"
#include "step/cuda_check.h"

#include <stdio.h>

static rank_place place;
static fwt_mpi_report last_transform;

/** The ranks of one machine take its GPUs in turn. If there are too few, they share them. */
static void choose_gpu(void)
{
    MPI_Comm machine;
    int on_machine, gpus;

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &on_machine);
    MPI_Comm_free(&machine);
    CUDA_CHECK(cudaGetDeviceCount(&gpus));
    CUDA_CHECK(cudaSetDevice(on_machine % gpus));
}

rank_place ranks_start(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &place.mine);
    MPI_Comm_size(MPI_COMM_WORLD, &place.count);
    choose_gpu();
    return place;
}

void ranks_share(void *data, size_t bytes, int from)
{
    MPI_Bcast(data, (int)bytes, MPI_BYTE, from, MPI_COMM_WORLD);
}

fwt_status ranks_transform(void *shard, size_t length, double scale)
{
    fwt_mpi_options options = FWT_MPI_DEFAULT_OPTIONS;

    options.type = FWT_COMPLEX64;
    options.scale = scale;
    options.order = FWT_MPI_SWAPPED;
    if (backend_is_simulated) // Even an MPI that knows GPUs cannot reach a simulated one.
        options.memory = FWT_MPI_PINNED;
    options.report = &last_transform;
    return fwt_mpi_transform(shard, shard, length, MPI_COMM_WORLD, &options);
}

size_t ranks_swap_bits(size_t index, size_t length)
{
    return fwt_mpi_swap_bits(index, length, place.count);
}

void ranks_finish(void)
{
    if (place.mine == 0 && last_transform.bytes_sent > 0)
        printf("In each transform, each of the %d ranks sent %zu bytes, through %zu bytes of %s "
               "memory.\n",
               place.count, last_transform.bytes_sent, last_transform.buffer_bytes,
               last_transform.memory == FWT_MPI_DEVICE ? "device" : "pinned");
    MPI_Finalize();
}
