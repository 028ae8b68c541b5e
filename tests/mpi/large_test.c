/**
 * @file
 * A rank sends 2^32 elements to the other. No second copy of such a vector fits, so the input is a
 * few spikes, and samples of the output are held against direct sums.
 */
#include "harness.h"
#include "step/cuda_check.h"
#include "verify/random.h"
#include "verify/scalars.h"

#include <stdio.h>

enum { N = 34, SPIKES = 8, SAMPLES = 2000 };

static size_t spike_at(int spike)
{
    return random_bits(1, spike) >> (64 - N);
}

static double direct_sum(size_t index)
{
    double sum = 0;

    for (int spike = 0; spike < SPIKES; spike++)
        sum += __builtin_parityl(index & spike_at(spike)) ? -(spike + 1) : spike + 1;
    return sum;
}

void test_counts_past_32_bits(void)
{
    const size_t length = (size_t)1 << N, count = length / 2, first = my_rank * count;
    fwt_mpi_options options = FWT_MPI_DEFAULT_OPTIONS;
    fwt_mpi_report report;
    uint16_t *shard = NULL, value;
    int has_room = cudaMalloc((void **)&shard, count * sizeof *shard) == cudaSuccess;

    MPI_Allreduce(MPI_IN_PLACE, &has_room, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (!has_room) {
        puts("skipped: the GPU has no room for 2^34 elements");
        CUDA_CHECK(cudaFree(shard));
        return;
    }
    CUDA_CHECK(cudaMemset(shard, 0, count * sizeof *shard));
    for (int spike = 0; spike < SPIKES; spike++) {
        scalar_set(FLOAT16, &value, 0, spike + 1);
        if (spike_at(spike) - first < count)
            CUDA_CHECK(cudaMemcpy(shard + (spike_at(spike) - first), &value, sizeof value,
                                  cudaMemcpyDefault));
    }
    options.type = FWT_FLOAT16;
    options.order = FWT_MPI_SWAPPED;
    options.report = &report;

    const fwt_status status = fwt_mpi_transform(shard, shard, length, MPI_COMM_WORLD, &options);
    EXPECT(status == FWT_SUCCESS, "%s", fwt_status_message(status));
    EXPECT(report.bytes_sent == (size_t)8 << 30, "%zu", report.bytes_sent);
    EXPECT(report.buffer_bytes == 64 << 20, "%zu", report.buffer_bytes);
    for (int sample = 0; sample < SAMPLES; sample++) {
        const size_t i = sample == 0 ? count - 1 : random_bits(2, sample) % count;
        const double wanted = direct_sum(fwt_mpi_swap_bits(first + i, length, 2));

        CUDA_CHECK(cudaMemcpy(&value, shard + i, sizeof value, cudaMemcpyDefault));
        EXPECT(scalar_get(FLOAT16, &value, 0) == wanted, "at place %zu", first + i);
    }
    CUDA_CHECK(cudaFree(shard));
}
