#include "ranks.h"

#include <pthread.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

bool fwt_join(MPI_Comm comm, rank_group *ranks)
{
    int has_started = 0, has_ended = 0, is_intercommunicator = 0;

    *ranks = (rank_group){.comm = comm};
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended || comm == MPI_COMM_NULL)
        return false;
    fwt_insist(ranks, MPI_Comm_test_inter(comm, &is_intercommunicator));
    fwt_insist(ranks, MPI_Comm_size(comm, &ranks->count));
    fwt_insist(ranks, MPI_Comm_rank(comm, &ranks->mine));
    return !is_intercommunicator;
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

/** Open MPI 4 claims CUDA even where a setting has turned it off, as conda's build does. */
static bool is_cuda_turned_off(void)
{
    MPI_T_cvar_handle setting;
    int threading, index, count;
    uint64_t value = 1; // Room for a flag of any width.

    MPI_Query_thread(&threading);
    if (MPI_T_init_thread(threading, &threading) != MPI_SUCCESS)
        return true;
    if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, NULL, &setting, &count) == MPI_SUCCESS) {
        MPI_T_cvar_read(setting, &value);
        MPI_T_cvar_handle_free(&setting);
    }
    MPI_T_finalize();
    return value == 0;
}

static bool claims_cuda(void)
{
    // Open MPI defines the first of these macros, and MPICH and its derivatives the second.
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
    return MPIX_Query_cuda_support() == 1;
#else
    return false;
#endif
}

static bool takes_device_memory;

static void ask_mpi(void)
{
    takes_device_memory = claims_cuda() && !is_cuda_turned_off();
}

bool fwt_mpi_takes_device_memory(void)
{
    // Ask only once, since reading an MPI setting loads all of MPI's plugins.
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, ask_mpi);
    return takes_device_memory;
}
