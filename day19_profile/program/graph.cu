/**
 * @file
 * Many calls on a short vector, queued one by one and replayed as a graph: `graph [COUNT]`.
 */
#include "support.h"

enum { CALLS = 100 };

static cudaGraphExec_t executable;

static cudaError_t call_many_times(zero_mean_job job)
{
    for (int call = 0; call < CALLS; call++)
        CUDA_CHECK(zero_mean(job));
    return cudaSuccess;
}

static void capture(zero_mean_job job)
{
    cudaGraph_t graph;

    CUDA_CHECK(cudaStreamBeginCapture(job.stream, cudaStreamCaptureModeGlobal));
    CUDA_CHECK(call_many_times(job));
    CUDA_CHECK(cudaStreamEndCapture(job.stream, &graph));
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CUDA_CHECK(cudaGraphDestroy(graph)); // The executable graph does not need it any more.
}

static cudaError_t replay(zero_mean_job job)
{
    return cudaGraphLaunch(executable, job.stream);
}

int main(int argc, char **argv)
{
    const size_t count = number_argument(argc, argv, 1, 1000);
    float *x = allocate_floats(count);

    fill(x, count);
    const zero_mean_job job = create_job(x, count);
    run_and_verify(call_many_times, job, x);
    capture(job);

    // The graph has recorded addresses, and no data. So it must be right for a new input too.
    fill(x, count);
    CUDA_CHECK(
        cudaMemcpyAsync((void *)job.x, x, count * sizeof *x, cudaMemcpyHostToDevice, job.stream));
    run_and_verify(replay, job, x);

    printf("right: %zu elements, %d calls\n", count, CALLS);
    print_times("one by one", call_many_times, job);
    print_times("as a graph", replay, job);

    CUDA_CHECK(cudaGraphExecDestroy(executable));
    destroy_job(job);
    free(x);
    return 0;
}
