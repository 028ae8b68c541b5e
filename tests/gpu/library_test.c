/**
 * @file
 * What the library promises about streams, graphs, threads and very large arrays.
 */
#include "../device/library_call.h"
#include "step/cuda_check.h"
#include "verify/on_device.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/** A plain block, a cluster, two passes in a launch, and two launches. */
static const int lengths[] = {12, 17, 20, 24};

enum { COUNT = 1 << 24, BYTES = COUNT * sizeof(float), PIECE_BITS = 24 };

typedef struct {
    int n;
    float *x, *y;
    fwt_options options;
} job;

static job open_job(int n)
{
    job j = {n, .options = FWT_DEFAULT_OPTIONS};

    CUDA_CHECK(cudaMalloc((void **)&j.x, BYTES));
    CUDA_CHECK(cudaMalloc((void **)&j.y, BYTES));
    CUDA_CHECK(cudaStreamCreateWithFlags(&j.options.stream, cudaStreamNonBlocking));
    device_fill(&(recipe){FLOAT32, n, 16}, j.x, COUNT);
    return j;
}

static bool queue(const job *j)
{
    return fwt_transform(j->x, j->y, (size_t)1 << j->n, COUNT >> j->n, &j->options) == FWT_SUCCESS;
}

static void assert_right(const job *j)
{
    CUDA_CHECK(cudaStreamSynchronize(j->options.stream));
    cr_assert_eq(
        device_compare_with_fwt((fwt_claim){FLOAT32, j->x, j->y, COUNT, j->n, 1}, PIECE_BITS)
            .different,
        0, "n = %d", j->n);
    CUDA_CHECK(cudaMemsetAsync(j->y, 0, BYTES, j->options.stream));
}

Test(on_a_gpu, a_graph_captures_it_with_and_without_scratch)
{
    for (int turn = 0; turn < 8; turn++) {
        job j = open_job(lengths[turn / 2]);
        cudaGraph_t graph;
        cudaGraphExec_t runnable;

        if (turn % 2)
            CUDA_CHECK(cudaMalloc(&j.options.scratch, FWT_SCRATCH_BYTES));
        CUDA_CHECK(cudaStreamBeginCapture(j.options.stream, cudaStreamCaptureModeGlobal));
        cr_assert(queue(&j));
        CUDA_CHECK(cudaStreamEndCapture(j.options.stream, &graph));
        CUDA_CHECK(cudaGraphInstantiate(&runnable, graph, 0));
        for (int replay = 0; replay < 3; replay++) {
            CUDA_CHECK(cudaGraphLaunch(runnable, j.options.stream));
            assert_right(&j);
        }
    }
}

Test(on_a_gpu, a_captured_call_can_be_cloned_and_instantiated_twice)
{
    for (int i = 0; i < 4; i++) {
        const job j = open_job(lengths[i]);
        cudaGraph_t graph, clone;
        cudaGraphExec_t runnable[3];

        CUDA_CHECK(cudaStreamBeginCapture(j.options.stream, cudaStreamCaptureModeGlobal));
        cr_assert(queue(&j));
        CUDA_CHECK(cudaStreamEndCapture(j.options.stream, &graph));
        CUDA_CHECK(cudaGraphClone(&clone, graph));
        for (int copy = 0; copy < 3; copy++)
            CUDA_CHECK(cudaGraphInstantiate(&runnable[copy], copy < 2 ? graph : clone, 0));
        for (int copy = 0; copy < 3; copy++) {
            CUDA_CHECK(cudaGraphLaunch(runnable[copy], j.options.stream));
            assert_right(&j);
        }
    }
}

static void *queue_many(void *its_job)
{
    for (int turn = 0; turn < 50; turn++)
        if (!queue(its_job))
            return NULL;
    return its_job;
}

Test(on_a_gpu, threads_and_streams_do_not_disturb_each_other)
{
    enum { THREADS = 8 };
    job jobs[THREADS];
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        jobs[i] = open_job(i < 4 ? lengths[i] : 15 + i);
    for (int i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, queue_many, &jobs[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        void *succeeded;

        cr_assert(pthread_join(threads[i], &succeeded) == 0 && succeeded != NULL);
        assert_right(&jobs[i]);
    }
}

Test(on_a_gpu, a_call_leaves_the_capture_of_another_thread_alone)
{
    for (int i = 0; i < 4; i++) {
        job captured = open_job(12), other = open_job(lengths[i]);
        pthread_t thread;
        void *succeeded;
        cudaGraph_t graph;

        CUDA_CHECK(cudaStreamBeginCapture(captured.options.stream, cudaStreamCaptureModeGlobal));
        cr_assert(queue(&captured));
        cr_assert_eq(pthread_create(&thread, NULL, queue_many, &other), 0);
        cr_assert(pthread_join(thread, &succeeded) == 0 && succeeded != NULL);
        CUDA_CHECK(cudaStreamEndCapture(captured.options.stream, &graph));
        assert_right(&other);
    }
}

static void hold_until(void *released)
{
    while (!atomic_load((atomic_bool *)released)) {
    }
}

/** If it waited for the stream, this would never end. */
Test(on_a_gpu, it_returns_while_its_stream_is_busy, .timeout = 60)
{
    for (int i = 0; i < 4; i++) {
        const job j = open_job(lengths[i]);
        atomic_bool released = false;

        cr_assert(queue(&j)); // CUDA itself may wait when it first loads a kernel.
        assert_right(&j);
        CUDA_CHECK(cudaLaunchHostFunc(j.options.stream, hold_until, &released));
        cr_assert(queue(&j));
        atomic_store(&released, true);
        assert_right(&j);
    }
}

/** Each launch may start before the last has ended, and must still see all of its output. */
Test(on_a_gpu, calls_that_follow_each_other_see_each_others_results)
{
    for (int n = 2; n <= 16; n += 2) {
        job j = open_job(n);
        const size_t count = 1 << 16;

        j.options.scale = ldexp(1, -n / 2); // Which makes it its own inverse.
        for (int turn = 0; turn < 200; turn++)
            cr_assert_eq(fwt_transform(j.x, j.x, (size_t)1 << n, count >> n, &j.options),
                         FWT_SUCCESS);
        CUDA_CHECK(cudaStreamSynchronize(j.options.stream));
        cr_assert_eq(device_compare_with_recipe(&(recipe){FLOAT32, n, 16}, j.x, count).different,
                     0);
    }
}

Test(on_a_gpu, the_same_bits_every_time)
{
    static float first[COUNT], again[COUNT];

    for (int i = 0; i < 4; i++) {
        const job j = open_job(lengths[i]);

        device_fill(&(recipe){FLOAT32, 1, 0, 1}, j.x, COUNT);
        for (int run = 0; run < 5; run++) {
            cr_assert(queue(&j));
            CUDA_CHECK(cudaStreamSynchronize(j.options.stream));
            CUDA_CHECK(cudaMemcpy(run == 0 ? first : again, j.y, BYTES, cudaMemcpyDeviceToHost));
            cr_assert(run == 0 || memcmp((void *)first, (void *)again, BYTES) == 0);
        }
    }
}

/** Every row, the last among them: for each layout, and for more groups than one launch counts. */
Test(on_a_gpu, more_than_2_to_the_32_elements)
{
    static const int sizes[] = {3, 12, 19, 25, 10};
    const size_t count = ((size_t)1 << 32) + ((size_t)1 << 25);
    uint16_t *x, *y;

    if (cudaMalloc((void **)&x, 2 * count) != cudaSuccess ||
        cudaMalloc((void **)&y, 2 * count + 2) != cudaSuccess)
        cr_skip_test("this needs 17 GiB");
    for (int i = 0; i < 5; i++) {
        const fwt_options options = options_for(FLOAT16);
        const int n = sizes[i];
        uint16_t *to = y + (i == 4); // Misaligned.

        device_fill(&(recipe){FLOAT16, 1, ((size_t)1 << n >> 8) + 1}, x, count);
        cr_assert_eq(fwt_transform(x, to, (size_t)1 << n, count >> n, &options), FWT_SUCCESS);
        cr_assert_eq(
            device_compare_with_fwt((fwt_claim){FLOAT16, x, to, count, n, 1}, PIECE_BITS).different,
            0, "n = %d", n);
    }
}
