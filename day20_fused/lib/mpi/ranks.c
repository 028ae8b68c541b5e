#include "ranks.h"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

bool fwt_join(MPI_Comm comm, rank_group *ranks)
{
    int has_started = 0, has_ended = 0, joins_two = 0;

    *ranks = (rank_group){.comm = comm};
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended || comm == MPI_COMM_NULL)
        return false;
    fwt_insist(ranks, MPI_Comm_test_inter(comm, &joins_two));
    fwt_insist(ranks, MPI_Comm_size(comm, &ranks->count));
    fwt_insist(ranks, MPI_Comm_rank(comm, &ranks->mine));
    return !joins_two;
}

fwt_status fwt_agree(const rank_group *ranks, fwt_status mine)
{
    int worst = (int)mine; // Success is 0, so any failure is larger.

    fwt_insist(ranks, MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_INT, MPI_MAX, ranks->comm));
    return (fwt_status)worst;
}

bool fwt_is_same_everywhere(const rank_group *ranks, uint64_t value)
{
    // The bits that are set on some rank, and those that are clear on some rank.
    uint64_t bits[] = {value, ~value};

    fwt_insist(ranks, MPI_Allreduce(MPI_IN_PLACE, bits, 2, MPI_UINT64_T, MPI_BOR, ranks->comm));
    return (bits[0] & bits[1]) == 0;
}

void fwt_insist(const rank_group *ranks, int result)
{
    if (result != MPI_SUCCESS)
        MPI_Abort(ranks->comm, result);
}

bool fwt_mpi_takes_device_memory(void)
{
    // Open MPI defines the first of these, and MPICH and its kin the second.
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
    return MPIX_Query_cuda_support() == 1;
#else
    return false;
#endif
}
