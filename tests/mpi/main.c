/**
 * @file
 * The tests of `fwt_mpi.h`. With the argument `mpi-fails`, a call of MPI fails on the last rank.
 */
#include "harness.h"
#include "host/card.h"
#include "step/backend.h"
#include "step/cuda_check.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int my_rank, rank_count;
static int passed;

void expect_at(bool holds, const char *file, int line, const char *format, ...)
{
    va_list arguments;

    passed += holds;
    if (holds)
        return;
    fprintf(stderr, "%s:%d: on rank %d of %d, ", file, line, my_rank, rank_count);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void let_mpi_fail(void)
{
    void *shard;

    CUDA_CHECK(cudaMalloc(&shard, 1024));
    CUDA_CHECK(cudaMemset(shard, 0, 1024));
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    plan_fault(my_rank == rank_count - 1 ? ALL_TO_ALL : NO_CALL, 0);
    fwt_mpi_transform(shard, shard, 256, MPI_COMM_WORLD, NULL);
    puts("the call returned");
}

int main(int argc, char **argv)
{
    enum { SKIPPED = 77 };

    if (!backend_is_simulated && card_probe().arch < OLDEST_ARCH)
        return SKIPPED;

    const fwt_status before_mpi = fwt_mpi_transform(NULL, NULL, 64, MPI_COMM_WORLD, NULL);
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    EXPECT(before_mpi == FWT_BAD_COMMUNICATOR, "%d", before_mpi);
    if (argc > 1 && strcmp(argv[1], "mpi-fails") == 0) {
        let_mpi_fail();
    } else {
        test_failures();
        test_results();
        if (!backend_is_simulated && rank_count == 2)
            test_counts_past_32_bits();
    }
    if (my_rank == 0)
        printf("%d ranks: %d passed, 0 failed\n", rank_count, passed);
    MPI_Finalize();
    return fwt_mpi_transform(NULL, NULL, 64, MPI_COMM_WORLD, NULL) != FWT_BAD_COMMUNICATOR;
}
