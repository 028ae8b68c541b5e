/**
 * @file
 * Whatever goes wrong on one rank, every rank gets the same error. `run.sh` would see a hang.
 */
#include "../support/device_array.h"
#include "harness.h"

#include <math.h>
#include <string.h>

enum { LENGTH = 256 };

typedef struct {
    const float *input;
    float *output;
    size_t length;
    fwt_mpi_options options;
} arguments;

static fwt_status call(const arguments *a, MPI_Comm comm)
{
    return fwt_mpi_transform(a->input, a->output, a->length, comm, &a->options);
}

static void expect_everywhere(fwt_status wanted, int culprit, const arguments *wrong,
                              const arguments *right)
{
    const fwt_status status = call(my_rank == culprit ? wrong : right, MPI_COMM_WORLD);

    EXPECT(status == wanted, "%d, not %d", status, wanted);
}

/** One rank alone makes that change to its arguments. It is each of several ranks in turn. */
#define SPOIL(change, wanted)                                                 \
    for (int culprit = 0; culprit < rank_count; culprit += 1 + culprit / 2) { \
        arguments a = *right;                                                 \
        (change);                                                             \
        expect_everywhere(wanted, culprit, &a, right);                        \
    }

static void bad_arguments(const arguments *right)
{
    static float on_host[LENGTH];

    SPOIL(a.input = NULL, FWT_BAD_POINTER)
    SPOIL(a.output = on_host, FWT_BAD_DEVICE)
    SPOIL(a.output += 1, FWT_OVERLAP)
    SPOIL(a.length = 0, FWT_BAD_LENGTH)
    SPOIL(a.length += 1, FWT_BAD_LENGTH)
    SPOIL(a.length = (size_t)1 << 60, FWT_TOO_LARGE)
    SPOIL(a.options.type = 99, FWT_BAD_TYPE)
    SPOIL(a.options.scale = NAN, FWT_BAD_SCALE)
    SPOIL(a.options.struct_size = 0, FWT_BAD_OPTIONS)
    SPOIL(a.options.order = 2, FWT_BAD_OPTIONS)
    SPOIL(a.options.memory = 3, FWT_BAD_OPTIONS)
}

static void arguments_that_differ(const arguments *right)
{
    SPOIL(a.length = rank_count, FWT_BAD_COMMUNICATOR)
    SPOIL(a.length /= 2, FWT_RANKS_DISAGREE)
    SPOIL(a.options.type = FWT_INT32, FWT_RANKS_DISAGREE)
    SPOIL(a.options.scale = 2, FWT_RANKS_DISAGREE)
    SPOIL(a.options.order = FWT_MPI_SWAPPED, FWT_RANKS_DISAGREE)
    SPOIL(a.options.chunk_bytes = 8, FWT_RANKS_DISAGREE)
}

static void bad_communicators(const arguments *right)
{
    MPI_Comm part, both;

    EXPECT(call(right, MPI_COMM_NULL) == FWT_BAD_COMMUNICATOR, "no communicator");
    if (rank_count < 4)
        return;
    MPI_Comm_split(MPI_COMM_WORLD, my_rank < 3, 0, &part);
    if (my_rank < 3)
        EXPECT(call(right, part) == FWT_BAD_COMMUNICATOR, "three ranks");
    MPI_Intercomm_create(part, 0, MPI_COMM_WORLD, my_rank < 3 ? 3 : 0, 0, &both);
    EXPECT(call(right, both) == FWT_BAD_COMMUNICATOR, "two groups");
    MPI_Comm_free(&both);
    MPI_Comm_free(&part);
}

/** The first call of that kind fails on one rank, then the second, and so on to the last. */
static void fail_each(faulty_call kind, fwt_status wanted, const arguments *right)
{
    const int culprit = rank_count / 2;
    int calls_before = 0;

    for (int has_failed = 1; has_failed; calls_before += kind == COPY ? 1 + rank_count / 2 : 1) {
        plan_fault(my_rank == culprit ? kind : NO_CALL, calls_before);

        const fwt_status status = call(right, MPI_COMM_WORLD);
        has_failed = end_fault();
        MPI_Bcast(&has_failed, 1, MPI_INT, culprit, MPI_COMM_WORLD);
        EXPECT(status == (has_failed ? wanted : FWT_SUCCESS), "%d after %d calls", status,
               calls_before);
        EXPECT(has_failed || calls_before > 0, "no call of kind %d is made", kind);
    }
}

void test_failures(void)
{
    float before[LENGTH + 1], after[LENGTH + 1];

    for (int i = 0; i <= LENGTH; i++)
        before[i] = (float)i;

    float *shard = to_device(before, sizeof before);
    arguments right = {shard, shard, LENGTH, FWT_MPI_DEFAULT_OPTIONS};
    right.options.memory = FWT_MPI_PINNED;
    right.options.chunk_bytes = LENGTH * sizeof(float) / rank_count / 2;

    bad_arguments(&right);
    bad_communicators(&right);
    if (rank_count > 1) {
        arguments_that_differ(&right);
        plan_fault(my_rank == 1 ? ALLOCATION : NO_CALL, 0);
        expect_everywhere(FWT_CUDA_ERROR + cudaErrorMemoryAllocation, 0, &right, &right);
        end_fault();
    }
    CUDA_CHECK(cudaMemcpy(after, shard, sizeof after, cudaMemcpyDeviceToHost));
    for (int i = 0; i <= LENGTH; i++)
        if (after[i] != before[i])
            EXPECT(false, "a call that was refused has changed element %d", i);

    fail_each(TRANSFORM, FWT_CUDA_ERROR + cudaErrorLaunchOutOfResources, &right);
    fail_each(WAIT, FWT_CUDA_ERROR + cudaErrorLaunchFailure, &right);
    if (rank_count > 1)
        fail_each(COPY, FWT_CUDA_ERROR + cudaErrorInvalidValue, &right);
    CUDA_CHECK(cudaFree(shard));
}
